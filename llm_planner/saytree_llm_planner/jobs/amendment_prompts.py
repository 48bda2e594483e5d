"""The two standing prompts for a supervisor's words. Neither depends on the job, so each is read once."""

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

PLAN, OBSTACLE = "plan", "obstacle"
KIND_GRAMMAR = f'root ::= "{PLAN}" | "{OBSTACLE}" | "other" | "chat"'

KIND_PROMPT = Prompt(
    "A robot paints walls at numbered locations. Sort what its supervisor says.\n"
    f"{PLAN}: which walls to paint or leave, in what order, how many strokes, how fast, when or where to work\n"
    f"{OBSTACLE}: only reports that a wall cannot be painted now\n"
    "other: asks for any work but painting walls, or for a colour\n"
    "chat: asks for nothing",
    (
        ("Forget about 12, the primer has not come.", PLAN),
        ("Tape the edges at 14 first.", "other"),
        ("There is a ladder in front of 17", OBSTACLE),
        ("Use green for 13", "other"),
        ("Call it a day when 18 is done.", PLAN),
        ("Wall 15 looks lovely", "chat"),
        ("14 is streaky, go over it once more", PLAN),
        ("Do the skirting board at 11 as well", "other"),
        ("Crawl at 20% towards 16, there are cables", PLAN),
        ("Skip 19 and sweep the floor", "other"),
        ("The client wants 12 out of the way before anything else", PLAN),
        ("The cement at 13 has not set yet", OBSTACLE),
        ("Wash 13 before you paint it", "other"),
        ("16 is very absorbent, it needs five passes", PLAN),
    ),
)
