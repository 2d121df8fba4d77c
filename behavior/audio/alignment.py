"""Forced alignment of English speech to its transcript, with PocketSphinx."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from ...presets.errors import MienError, missing_extra
from ..words.estimate import estimate
from ..words.word import Word
from .sound import Sound

_RATE: Final = 16_000
_FRAME: Final = 0.01
_PADDING: Final = 0.3  # the decoder expects silence on both sides
_BEAMS: Final = (1e-48, 1e-120)  # the wide one is slower, and gets past words that the transcript lacks
_MOST_UNKNOWN: Final = 0.4
# Letters and their usual phones, longer spellings first.
_LETTERS: Final = (
    "tion=SH AH N,sion=ZH AH N,igh=AY,tch=CH,ch=CH,sh=SH,th=TH,ph=F,wh=W,ck=K,ng=NG,qu=K W,kn=N,ee=IY,"
    "ea=IY,oo=UW,ou=AW,ow=OW,oa=OW,oi=OY,oy=OY,ai=EY,ay=EY,ey=EY,au=AO,aw=AO,ie=IY,er=ER,ir=ER,ur=ER,"
    "ar=AA R,or=AO R,a=AE,b=B,c=K,d=D,e=EH,f=F,g=G,h=HH,i=IH,j=JH,k=K,l=L,m=M,n=N,o=OW,p=P,q=K,r=R,s=S,"
    "t=T,u=AH,v=V,w=W,x=K S,y=IY,z=Z"
)
_SPELLING: Final = dict(pair.split("=") for pair in _LETTERS.split(","))


def align(sound: Sound, texts: Sequence[str], origin: str, warnings: list[str]) -> list[Word]:
    """The time of each of `texts` in `sound`. A word that the dictionary lacks is sounded out."""
    try:
        import pocketsphinx

        parts = [_spoken_parts(text) for text in texts]
    except ImportError as error:
        raise missing_extra("Aligning a recording to its text", "speech") from error
    tokens = [token for own in parts for token in own]
    samples = np.pad(sound.resampled(_RATE).samples, round(_PADDING * _RATE))
    # Faint noise, because digital silence has no spectrum for the model to compare.
    samples = samples * (30_000 / max(np.abs(samples).max(), 1e-6)) + np.random.default_rng(0).normal(
        0, 2, len(samples)
    )
    for beam in _BEAMS:
        decoder = pocketsphinx.Decoder(
            lm=None, bestpath=False, beam=beam, pbeam=beam, wbeam=beam**0.6, samprate=_RATE, loglevel="FATAL"
        )
        unknown = [token for token in tokens if decoder.lookup_word(token) is None]
        if not tokens or len(unknown) > max(3, _MOST_UNKNOWN * len(tokens)):
            raise MienError(f"{origin}: its text is not English, which is all that Mien aligns. Use Whisper.")
        if spans := _decode(decoder, tokens, unknown, samples.astype("<i2").tobytes()):
            break
    else:
        raise MienError(
            f"{origin}: the text could not be matched to the sound. Check that it is what is said."
        )
    if unknown:
        listed = ", ".join(list(dict.fromkeys(unknown))[:8])
        warnings.append(f"Not in the dictionary, so aligned by their spelling: {listed}.")
    times = (np.array(spans) * _FRAME - _PADDING).clip(0, sound.seconds)
    firsts = np.cumsum([0, *map(len, parts)])
    heard = [index for index, own in enumerate(parts) if own]
    return estimate(
        texts, {i: times[firsts[i], 0] for i in heard}, {i: times[firsts[i + 1] - 1, 1] for i in heard}
    )


def _decode(
    decoder: Any, tokens: list[str], unknown: list[str], audio: bytes
) -> list[tuple[int, int]] | None:
    """Each token's first frame and the frame after its last, or None if the search lost its way."""
    for token in dict.fromkeys(unknown):
        decoder.add_word(token, _sounded_out(token, decoder), False)
    decoder.set_align_text(" ".join(tokens))
    decoder.start_utt()
    decoder.process_raw(audio, full_utt=True)
    decoder.end_utt()
    spans = [(s.start_frame, s.end_frame + 1) for s in decoder.seg() or () if s.word[0] not in "<[("]
    return spans if len(spans) == len(tokens) else None


def _spoken_parts(text: str) -> list[str]:
    """A written word as dictionary words: `G20-summit` is g, twenty, summit."""
    from num2words import num2words

    def number(found: re.Match[str]) -> str:
        digits = found[1].replace(",", "")
        if "." in digits:
            return f" {num2words(digits)} "
        kind = "ordinal" if found[2] else "year" if re.fullmatch(r"(1[1-9]|20)\d\d", found[1]) else "cardinal"
        return f" {num2words(int(digits), to=kind)} "

    text = unicodedata.normalize("NFKD", text.replace("’", "'")).encode("ascii", "ignore").decode().lower()
    text = re.sub(r"\$([\d,.]*\d)", r"\1 dollars", text).replace("%", " percent").replace("&", " and ")
    text = re.sub(r"(\d{1,9}(?:,\d{3}){0,3}(?:\.\d{1,6})?)(st|nd|rd|th)?", number, text)
    return re.findall(r"[a-z]+(?:'[a-z]+)*", text)


def _sounded_out(token: str, decoder: Any) -> str:
    """Phones for an unknown word: known words inside it where there are any, else letter by letter."""
    rest = token.replace("'", "")
    phones: list[str] = []
    while rest:
        known = next(
            (rest[:n] for n in range(min(len(rest), 20), 3, -1) if decoder.lookup_word(rest[:n])), None
        )
        piece = known or next(letters for letters in _SPELLING if rest.startswith(letters))
        if rest != "e" or not phones:  # a final e is silent
            sounds = (decoder.lookup_word(piece) if known else _SPELLING[piece]).split()
            phones += sounds[1:] if phones[-1:] == sounds[:1] else sounds
        rest = rest[len(piece) :]
    return " ".join(phones)
