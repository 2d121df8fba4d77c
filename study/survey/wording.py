"""What the survey says when the study says nothing else. `[survey.words]` replaces any of WORDS."""

from typing import Final

TITLE: Final = "A study of animation"
CONSENT: Final = (
    "You will watch short animations and answer questions about them. Your answers, the time you take and "
    "the id in your link are stored when you finish.\n\n"
    "Taking part is voluntary. You can stop at any time by closing this page."
)
INSTRUCTIONS: Final = {
    "tipi": "Watch each video to its end, then say how well each pair of words describes the character, "
    "even if one word fits better than the other.",
    "similarity": "Each video shows two animations side by side, from two viewpoints. "
    "Watch it to its end, then say how similar the two animations are.",
    "preference": "Each page has two videos. Watch both to their end, then choose one.",
    "own": "Watch each video to its end, then answer the questions below it.",
}
PROMPTS: Final = {
    "tipi": "I see the character as…",
    "similarity": "How similar are the two animations?",
    "preference": "Which video do you prefer?",
    "own": "",
}
SIMILARITY: Final = ("Extremely similar", "", "", "", "", "", "Extremely dissimilar")
WORDS: Final = {
    "agree": "I agree to take part",
    "decline": "I do not agree",
    "declined": "You are not taking part, and nothing was stored. You can close this page.",
    "next": "Continue",
    "instructions": "What to do",
    "about_you": "About you",
    "myself": "I see myself as…",
    "progress": "Page {page} of {pages}",
    "loading": "Loading the videos…",
    "load_failed": "The videos could not be loaded. Check your connection.",
    "retry": "Try again",
    "play": "Play",
    "replay": "Play again",
    "first_video": "Video A",
    "second_video": "Video B",
    "play_failed": "This browser could not play the video. Try again, or open your link in another browser.",
    "locked": "Watch to the end, then answer.",
    "unlocked": "You can answer now.",
    "unanswered": "Please answer this question.",
    "optional": "(optional)",
    "attention": "To show that you are reading, choose {number} here.",
    "saving": "Saving your answers…",
    "save_failed": "Your answers are not saved yet. Keep this page open: we keep trying. "
    "If this goes on, download them and send the file to the researcher.",
    "download": "Download my answers",
    "downloaded": "Your answers were downloaded as a file. Please send it to the researcher.",
    "thanks": "Thank you",
    "saved": "Your answers are saved.",
    "finish": "Finish the study",
}
