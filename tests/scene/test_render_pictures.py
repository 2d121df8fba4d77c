import numpy as np
import pytest
from mien.scene.render import pictures
from mien.scene.render.lettering import paragraph
from PIL import Image


@pytest.mark.parametrize("channels", [3, 4])
def test_png_reads_back_exactly(tmp_path, channels):
    picture = np.random.default_rng(1).integers(0, 256, (7, 5, channels), dtype=np.uint8)
    pictures.save_png(picture, tmp_path / "é" / "a.png")
    assert np.array_equal(Image.open(tmp_path / "é" / "a.png"), picture)


def test_tiles_run_row_by_row_for_pictures_and_for_frames():
    views = [np.full((5, 2, 3, 3), value, dtype=np.uint8) for value in range(4)]
    assert pictures.tile(views, 2)[4, ::2, ::3, 0].tolist() == [[0, 1], [2, 3]]
    assert pictures.tile([view[0] for view in views[:3]], 2).shape == (4, 6, 3)


def test_a_contact_sheet_writes_each_label_under_its_picture(scene):
    red = np.full((60, 80, 3), (200, 0, 0), dtype=np.uint8)
    sheet = pictures.contact_sheet([red] * 3, ["", "flexion-large-fast-and-then-some", "é"], columns=3)
    assert (sheet == (200, 0, 0)).all(axis=2).sum() == 3 * 60 * 80
    none, long, short = ((cell < 150).sum() for cell in np.array_split(sheet[66:, :, 0], 3, axis=1))
    assert none == 0 < short < long / 5


def test_letters_keep_their_holes_and_lines_wrap(scene):
    ring = paragraph("O", 40, 100) > 0.5
    middle = ring[int(ring.nonzero()[0].mean())]
    assert np.abs(np.diff(middle.astype(int), prepend=0, append=0)).sum() == 4
    assert len(paragraph("one two three four", 20, 100)) == 2 * len(paragraph("one", 20, 100))
    assert paragraph("x" * 500, 12, 100).shape[1] <= 100
