import pytest
import sweeps
from mien.scene.characters import catalog


@pytest.mark.slow
@pytest.mark.parametrize("trait", sweeps.EXPECTED)
def test_a_sliders_ends_differ_as_table_v_says(scene, trait):
    found = sweeps.sweep(catalog.add("mannequin"), trait, seeds=[0], seconds=16, amounts=(-1, 1))
    assert [
        name for name, way in sweeps.EXPECTED[trait].items() if not sweeps.is_monotonic(found[name], way)
    ] == []
