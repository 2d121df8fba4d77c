"""A methods section, filled from the manifest, the survey's settings and the analysis itself."""

from collections import Counter

from ...manifest import Manifest
from ...survey.plan import Plan
from ...survey.site import JSPSYCH
from ..dataset import SIMULATED
from ..layout import Model
from ..results import Analysis, Experiment
from .notation import counted, listing

_TASKS = {
    "tipi": "They rated each clip on the Ten-Item Personality Inventory (Gosling, Rentfrow and Swann 2003), "
    "from 1 (disagree strongly) to 7 (agree strongly), after the stem “{prompt}”. Each trait is the mean of "
    "its two items, one of them reversed.",
    "similarity": "For each clip they answered “{prompt}”, from 1 (extremely similar) to 7 (extremely "
    "dissimilar).",
    "preference": "They saw pairs of clips that differed in {compare}, and answered “{prompt}”.",
    "own": "",
}


def methods(analysis: Analysis) -> list[str]:
    """The paragraphs."""
    status = analysis.log.status
    warning = (
        "No person gave these answers." if status == SIMULATED else "These answers come from a trial run."
    )
    paragraphs = [
        f"{status.upper()} DATA. {warning}" if status else "",
        _stimuli(analysis.manifest, analysis) if analysis.manifest else "",
        _procedure(analysis.plan) if analysis.plan else "",
        _participants(analysis),
        " ".join(dict.fromkeys(text for each in analysis.experiments for text in _statistics(each))),
    ]
    return list(filter(None, paragraphs))


def _stimuli(manifest: Manifest, analysis: Analysis) -> str:
    rated = {experiment.dataset.name for experiment in analysis.experiments}
    clips = [clip for clip in manifest.clips if clip.experiment in rated] or manifest.clips
    if not clips:
        return ""
    lengths = dict.fromkeys(f"{pick(clip.seconds for clip in clips):.1f}" for pick in (min, max))
    mien, blender = (manifest.versions.get(name, "(version unknown)") for name in ("mien", "blender"))
    sentences = [
        f"The stimuli were {counted(len(clips), 'video clip')} of {' to '.join(lengths)} s "
        f"({' × '.join(map(str, manifest.size))} pixels, {manifest.fps:g} frames a second), animated with "
        f"Mien {mien} and rendered in Blender {blender} with the “{manifest.engine}” engine."
    ]
    characters = sorted({clip.character.replace("\\", "/").rpartition("/")[2] for clip in clips} - {""})
    cameras = sorted({clip.camera for clip in clips} - {""})
    if characters and cameras:
        shown = listing([f"“{name}”" for name in characters], "or")
        sentences.append(f"They showed the character {shown} from the {listing(cameras, 'or')} view.")
    designs: dict[str, list[str]] = {}
    for name, factors in manifest.experiments.items():
        if factors and name in {clip.experiment for clip in clips}:
            varied = listing([f"{factor} ({', '.join(levels)})" for factor, levels in factors.items()])
            designs.setdefault(varied, []).append(name)
    for varied, names in designs.items():
        who = f"{listing(names)} experiment{'s' * (len(names) > 1)}" if len(rated) > 1 else "study"
        sentences.append(f"The {who} varied {varied}.")
    if (seeds := len({clip.seed for clip in clips if not clip.catch})) > 1:
        sentences.append(f"Each condition was made with {seeds} random seeds, whose ratings were averaged.")
    return " ".join(sentences)


def _procedure(plan: Plan) -> str:
    settings = plan.settings
    pages = dict.fromkeys(str(pick(len(group.pages) for group in plan.groups)) for pick in (min, max))
    order = (
        "in random order" if settings.order == "random" else "in orders taken from a Williams Latin square"
    )
    several = list(pages) != ["1"]
    unit = ("pair" if settings.task == "preference" else "clip") + "s" * several
    sentences = [
        f"In a survey built with jsPsych {JSPSYCH}, participants gave consent and saw {' to '.join(pages)} "
        f"{unit}{f' {order}' if several else ''}. They could answer only after watching to the end.",
        _TASKS[settings.task].format(prompt=settings.prompt, compare=settings.compare),
    ]
    if own := [f"“{question.text}”" for question in settings.questions if question.ask == "clip"]:
        sentences.append(f"They were {'' if settings.task == 'own' else 'also '}asked {listing(own)}.")
    if settings.between:
        sentences.append(f"Each saw one level of {listing(settings.between)}.")
    if settings.average_over:
        sentences.append(f"Their ratings were averaged over the factor {listing(settings.average_over)}.")
    if settings.targets:
        sentences.append(
            f"The target was {listing(list(settings.targets.values()), 'or')}, between subjects."
        )
    if settings.self_tipi:
        sentences.append("Before the clips they completed the inventory about themselves.")
    if checks := min(settings.attention_checks, max(len(group.pages) for group in plan.groups)):
        sentences.append(f"Attention was checked on {counted(checks, 'page')} by an instructed response.")
    if settings.task == "similarity" and any(clip.catch for clip in plan.manifest.clips):
        sentences.append(
            "Catch trials, one of them last, compared an animation with itself; participants were excluded "
            f"if they rated one above {settings.catch_max}, or two more than {settings.catch_spread} points "
            "apart."
        )
    return " ".join(filter(None, sentences))


def _participants(analysis: Analysis) -> str:
    kept = analysis.participants
    # A participant's last exclusion is the one that removed what was left.
    lost = {
        e.participant: e.reason
        for e in analysis.log.exclusions
        if e.participant and e.participant not in kept
    }
    text = f"The answers of {counted(len(kept), 'participant')} were analysed."
    if lost:
        reasons = "; ".join(f"{reason}: {count}" for reason, count in Counter(lost.values()).items())
        text += f" Another {len(lost):,} {'was' if len(lost) == 1 else 'were'} excluded ({reasons})."
    return text


def _statistics(experiment: Experiment) -> list[str]:
    dataset, model, sentences = experiment.dataset, experiment.model, []
    if experiment.preference:
        sentences.append(
            f"The shares of choices for “{dataset.preferred}” were compared with one half by an exact "
            "binomial test for each pair, and by a two-sided t test over the pairs."
        )
    if not any(measure.effects for measure in experiment.measures):
        return sentences
    kinds = {"within": dataset.within, "between": dataset.between}
    factors = [f"{listing(names)} {kind} subjects" for kind, names in kinds.items() if names]
    described = listing(dataset.factors) if model is Model.INDEPENDENT else ", and ".join(factors)
    sentences.append(f"Ratings were analysed by {model.value} ({described}), with type III sums of squares.")
    if model in (Model.REPEATED, Model.MIXED):
        sentences.append("Within-subjects tests carry the Greenhouse-Geisser correction.")
    sentences.append(
        "Levels were compared by Tukey tests at α = .05, without correction for the number of measures. "
        "Effect sizes are partial eta squared."
    )
    return sentences
