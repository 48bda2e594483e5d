"""The prompt under which the model restates an instruction as plain commands.

It shows neither the library nor the world. Shown them, a small model bends every request into one that fits; without
them it is an honest witness of what was asked. The prompt is also read only once, whatever the robot.
"""

from saytree_llm_planner.model import Prompt

INTENT_PROMPT = Prompt(
    "Restate what a person wants from a robot as short commands, on one line. Keep the person's words for things. "
    "Leave out nothing that is asked for, and add nothing.",
    (
        ("Could you pop the old lamp on the bench, please?", "bring old lamp to bench"),
        ("hat on the hook, both boots in the porch", "bring hat to hook; bring both boots to porch"),
        ("grab teh hamer", "grab hammer"),
        ("I'd like a cushion and two different books on the sofa", "bring a cushion and two different books to sofa"),
        ("Get me something soft that isn't a pillow, my back hurts", "bring something soft that isn't a pillow to me"),
        ("I'm at the shed and could use the ladder. Thanks!", "bring ladder to shed"),
        ("Back to the garage with you", "go to garage"),
        ("It has started to rain and I'm getting wet", "bring something to keep dry to me"),
        ("That radio is far too loud", "turn down radio"),
        ("Pick up the pot and set it on the wall", "bring pot to wall"),
        ("Pour the paint into the bucket", "pour paint into bucket"),
        ("Saw the plank in half and carry it here", "saw plank in half; bring it to me"),
        ("The fence needs a wash, and I want the gate locked", "wash fence; lock gate"),
        ("I cut my finger, can you help?", "bring something for a cut finger to me"),
        ("See to it that the rake ends up behind the shed", "bring rake behind shed"),
        ("Lock the barn after you have watered the fern", "water fern; lock barn"),
        ("Feed and brush the pony, and then nip over to the pond", "feed pony; brush pony; go to pond"),
        (
            "Boil some eggs, then either get the pump going or take the spade to the porch or the garage",
            "boil some eggs; switch on pump or bring spade to porch or garage",
        ),
        (
            "Don't touch the vase, and move all the toys except the ball into the chest",
            "never touch vase; bring all toys except ball to chest",
        ),
        ("What a lovely morning!", "nothing"),
        ("Give the boots a good polish, would you?", "polish boots"),
        ("The man at gate 4 has asked for a map and some tape", "bring a map and some tape to gate 4"),
        ("The hedge wants trimming and the old rugs are for the attic", "trim hedge; bring old rugs to attic"),
        ("Sprinkler off, awning down, rope back in the barn", "switch off sprinkler; lower awning; bring rope to barn"),
        ("The guests have left at last. Anyway, slippers please", "bring slippers to me"),
        ("Prepare some tea and toast", "prepare some tea and toast"),
        ("These shears are terribly blunt", "sharpen shears"),
        ("I don't want the pump on, and keep the gate locked", "ensure pump is off; ensure gate is locked"),
        (
            "Look for the cat but do not pick it up, and keep away from the hives",
            "find cat; never pick up cat; never go to hives",
        ),
        ("Take the scarf to the bed, no wait, to the stool", "bring scarf to stool"),
        ("Oil the hinge. Actually no, tighten it instead", "tighten hinge"),
        (
            "If there is a broom in the shed, take it to the porch, otherwise start the fan",
            "if a broom is in shed: bring it to porch; else: start fan",
        ),
        ("Mow the lawn unless the gate is locked", "if gate is not locked: mow lawn"),
        (
            "Make sure you aren't carrying the hose, and that either the fan is off or the gate is locked",
            "ensure you are not carrying hose; ensure fan is off or gate is locked",
        ),
        ("Empty the cupboard onto the bed", "bring everything in cupboard to bed"),
        ("The milk has gone off. Throw it away", "bring milk to trash"),
        ("And the other one too", "same for other one"),
        ("I fancy something crunchy", "bring something crunchy to me"),
        ("Is the kite still in the garage?", "tell if kite is in garage"),
        ("Shelve the atlas and switch the heater off", "bring atlas to shelf; switch off heater"),
        ("Pick up the jar on the step", "pick up jar on step"),
    ),
    is_pattern=True,
)
