"""The two standing prompts for a supervisor's words. Neither depends on the job, so each is read once."""

from collections.abc import Sequence

from saytree_llm_planner.jobs.edits import Edit, Verb, parse_edits
from saytree_llm_planner.model import Prompt

EDIT_PROMPT = Prompt(
    "A robot paints walls at numbered locations. Turn what its supervisor says into edits to its job, one a line. "
    "Use only the numbers that are said. Leave out reasons.",
    (
        ("Forget about 12 and 14, the primer has not come.", "skip(12, 14)"),
        ("Omit walls eleven up to fifteen", "skip(11 to 15)"),
        ("Electricians are still working on 17", "skip(17)"),
        ("Don't bother with the last two", "skip(last 2)"),
        ("Leave this wall, and the kitchen too", "skip(this, kitchen)"),
        ("Paint just 13, 16 and the next one", "only(13, 16, next)"),
        ("Call it a day when 18 is done.", "stop_after(18)"),
        ("Wall 12 is ready now, put it back in", "restore(12)"),
        ("Don't drop 15, drop 19 instead", "restore(15)\nskip(19)"),
        ("14 is streaky, go over it once more", "repeat(14)"),
        ("Redo 11 right now", "repeat(11)\ndo_first(11)"),
        ("Begin at 16, then 13, then the others.", "do_first(16, 13)"),
        ("Save 12 for the end", "do_last(12)"),
        ("When you have done 19, do 11", "move_after(11, 19)"),
        ("17 has to come before 13", "move_before(17, 13)"),
        ("Let 14 and 18 trade places", "swap(14, 18)"),
        ("Work through them backwards", "reverse(all)"),
        ("Five passes on 11 and 13, and skip 20", "strokes(11, 13): 5\nskip(20)"),
        ("One extra stroke everywhere", "strokes(all): +1"),
        ("Slow to a quarter from here on", "speed(all): 25%"),
        ("Go at 60 percent when driving to 14 and 17", "speed(14, 17): 60%"),
        (
            "When you get near 12 drop to 40% (not yet), it is crowded. Speed up again once 16 is painted.",
            "speed(12 to 16): 40%",
        ),
        ("Half speed until 13 is finished", "speed(now to 13): 50%"),
        ("After 15, back to normal speed", "speed(after 15): 100%"),
        ("From 18 onwards move the roller at 70%", "arm_speed(from 18): 70%"),
        ("Never paint when somebody is closer than 3 metres", "keep_away: 3 m"),
        ("Forget the distance rule", "keep_away: off"),
        ("The area around 19 is off limits", "stay_out(19)"),
        ("You may go into the hall again", "allow_in(hall)"),
        ("Work only from 7 until 4 pm", "work_hours: 7:00 to 16:00"),
        ("No painting between 12:30 and 13:15", "break_hours: 12:30 to 13:15"),
        ("How many walls to go?", "ask(left)"),
        ("Which ones are finished?", "ask(done)"),
        ("What are you doing?", "ask(now)"),
        ("Why are you waiting?", "ask(why)"),
        ("What rules and speeds are you using?", "ask(settings)"),
        ("Give me a report of the day", "ask(summary)"),
    ),
)

_MEANINGS = {
    Verb.SKIP: "do not paint {places}",
    Verb.ONLY: "paint only {places}",
    Verb.STOP_AFTER: "stop after painting {places}",
    Verb.RESTORE: "keep {places} in the job",
    Verb.REPEAT: "paint {places} again",
    Verb.DO_FIRST: "paint {places} first",
    Verb.DO_LAST: "paint {places} last",
    Verb.MOVE_AFTER: "paint {but_last} after {last}",
    Verb.MOVE_BEFORE: "paint {but_last} before {last}",
    Verb.SWAP: "swap {but_last} and {last}",
    Verb.REVERSE: "paint {places} in reverse order",
    Verb.STROKES: "paint {places} with {value} strokes",
    Verb.SPEED: "drive at {value} speed for {places}",
    Verb.ARM_SPEED: "move the arm at {value} speed for {places}",
    Verb.KEEP_AWAY: "distance to keep from people when painting: {value}",
    Verb.STAY_OUT: "stay away from {places}",
    Verb.ALLOW_IN: "allow going to {places}",
    Verb.WORK_HOURS: "working hours: {value}",
    Verb.BREAK_HOURS: "no work from {value}",
    Verb.ASK: "report on the work",
}


def check_question(sentence: str, edits: Sequence[Edit]) -> str:
    def meaning(edit: Edit) -> str:
        places, but_last, last = (", ".join(part) for part in (edit.places, edit.places[:-1], edit.places[-1:]))
        return _MEANINGS[edit.verb].format(places=places, but_last=but_last, last=last, value=edit.value)

    return f"Said: {sentence}\nChange: {'; '.join(map(meaning, edits))}"


CHECK_PROMPT = Prompt(
    "A robot rolls one paint on walls at numbered locations. It has no other tool, paint or skill. Its supervisor "
    "says something, and its job is changed. Answer yes if the change is all that the supervisor wants. "
    "Answer no if the supervisor wants something else or something more.",
    tuple(
        (check_question(sentence, parse_edits(edits)), answer)
        for sentence, edits, answer in (
            ("Forget about 12, the primer has not come.", "skip(12)", "yes"),
            ("Tape the edges at 14 first.", "do_first(14)", "no"),
            ("There is a ladder in front of 17", "skip(17)", "yes"),
            ("Use green for 13", "only(13)", "no"),
            ("Call it a day when 18 is done.", "stop_after(18)", "yes"),
            ("Wall 15 looks lovely", "skip(15)", "no"),
            ("14 is streaky, go over it once more", "repeat(14)", "yes"),
            ("Do the skirting board at 11 as well", "repeat(11)", "no"),
            ("Crawl at 20% towards 16, there are cables", "speed(16): 20%", "yes"),
            ("Skip 19 and sweep the floor", "skip(19)", "no"),
            ("The client wants 12 done before anything else", "do_first(12)", "yes"),
            ("Wash 13 before you paint it", "do_last(13)", "no"),
            ("16 is very absorbent, it needs five passes", "strokes(16): 5", "yes"),
            ("Bring me a coffee", "ask(now)", "no"),
        )
    ),
)
