"""Everyday words that mean the same. They vouch for a reading, which saves a question to the model."""

from collections.abc import Collection
from enum import Enum
from itertools import permutations

from saytree_llm_planner.words import stem, stems, word_set

Wording = tuple[str, ...]
"""The stems of a verb and of the words that go with it, such as (switch, on)."""


class Family(Enum):
    """Verbs for one action, and how many things it takes."""

    MOVE = (
        2,
        "bring, take, carry, deliver, move, put, place, set, leave, drop, drop off, send, serve, transport, transfer, "
        "convey, haul, store, stow, park, return, give, hand, pass, fetch, get, lay, shift, relocate, stick, "
        "pop, stash, hang, deposit, insert, ship, dispatch, lug, run to, chuck, bung",
    )
    TAKE = 1, "pick up, pick, grab, take, lift, hold, fetch, get, collect, retrieve, grasp, grip, seize, carry"
    GO = 1, "go, drive, move, head, walk, come, travel, navigate, return, approach, proceed, visit, get to"
    FIND = 1, "find, locate, look for, search, spot, detect"
    START = 1, "switch on, turn on, power on, power up, activate, start, enable, fire up, run"
    STOP = 1, "switch off, turn off, power off, power down, shut off, shut down, deactivate, stop, disable, halt, kill"
    RAISE = 1, "turn up, raise, increase"
    LOWER = 1, "turn down, lower, reduce, decrease"
    OPEN = 1, "open"
    CLOSE = 1, "close, shut"
    CLEAN = 1, "clean, wipe, wash, mop, sweep, tidy, scrub, dust, rinse"
    MAKE = 1, "make, prepare, brew, whip up, rustle up"
    CUT = 1, "chop, cut, slice, dice"
    HEAT = 1, "heat, warm, reheat"
    FILL = 1, "fill, refill, top up, restock, replenish"
    CALL = 1, "call, page, summon, notify, contact, phone, ring"
    DISCARD = 1, "throw away, throw out, throw, discard, dispose, get rid, toss, chuck, dump, trash, bin, scrap"
    RELEASE = 1, "let go, release, put down, set down, drop"
    EMPTY = 2, "clear, empty, strip, unload"

    def __init__(self, things: int, verbs: str) -> None:
        self.things = things
        self.wordings = tuple(tuple(stems(verb)) for verb in verbs.split(","))


VERBS = frozenset(wording[0] for family in Family for wording in family.wordings)
LIGHT_VERBS = frozenset(stems("take put get make give do have go set move use"))
"""They mean little without the noun that follows, as in "take a picture"."""
CONTAINERS = frozenset(
    stems(
        "can tin box bottle jar bag pack packet carton cup mug glass bowl plate tube crate drum pallet sample bar "
        "piece serving portion slice bit pair roll station area room zone"
    )
)
"""A thing named "soup can" may be called "the soup", but one named "apple juice" not "the apple"."""
PAST_FORMS = {
    past: verb
    for verb, *pasts in map(
        str.split,
        [
            "light lit",
            " hold held",
            " make made",
            " find found",
            " take took taken",
            " sweep swept",
            " bring brought",
            " feed fed",
            " throw threw thrown",
            " send sent",
            " give gave given",
            " get got",
            " draw drew drawn",
            " hang hung",
            " drive drove driven",
        ],
    )
    for past in pasts
}
INCIDENTAL = word_set(
    "nice good lovely tasty fresh cold cool dirty used empty old spare extra favourite favorite quick"
)
"""They seldom tell one thing from another, so they may be passed over if the world has no use for them."""
PEOPLE = word_set(
    "someone somebody man men woman women lady ladies gentleman gentlemen guy guys person people folks couple "
    "family friend friends guest guests customer customers visitor visitors "
    "colleague colleagues team crew kid kids child children boy girl"
)
MESS = word_set("mess spill spillage crumbs dust dirt stain stains puddle")
MOST, LEAST = word_set("heaviest biggest largest longest"), word_set("lightest smallest shortest")
PREMISES = word_set("shop workshop building house place premises site")
"""Where everything is, unless the world has such a place."""
OPPOSITES = {
    word: word_set(others)
    for pair in ("on running / off", "open / close closed shut", "up high / down low", "locked / unlocked")
    for words, others in permutations(pair.split("/"))
    for word in words.split()
}
_AT_ODDS = (
    {Family.START, Family.STOP, Family.RAISE, Family.LOWER},
    {Family.OPEN, Family.CLOSE},
)

_SYNONYMS = (
    "trash bin garbage rubbish waste",
    "fridge refrigerator",
    "big large huge",
    "small little tiny",
    "drink beverage",
    "can tin",
    "light lamp",
    "gray grey",
    "chips crisps",
    "cookie biscuit",
    "photo picture photograph",
    "cap lid",
    "curtain drape",
    "tv television telly",
    "sofa couch settee",
    "vacuum hoover",
    "vegetable veg veggie",
    "area station zone",
)
_ALIKE = {stem(word): frozenset(stems(group)) for group in _SYNONYMS for word in word_set(group)}


def synonyms(word_stem: str) -> frozenset[str]:
    return _ALIKE.get(word_stem, frozenset({word_stem}))


def is_worded(wording: Wording, verb: str, others: Collection[str]) -> bool:
    return wording[0] == verb and all(word in others for word in wording[1:])


def families_of(verb: str, others: Collection[str] = ()) -> set[Family]:
    """From stems. The longest wording decides, so "shut off" is not "shut"."""
    fits = [(len(each), family) for family in Family for each in family.wordings if is_worded(each, verb, others)]
    longest = max((length for length, _ in fits), default=0)
    return {family for length, family in fits if length == longest}


def are_at_odds(said: set[Family], offered: set[Family]) -> bool:
    """To turn up is not to turn on, whatever a judge may think."""
    if said == {Family.TAKE} and Family.MOVE in offered:
        return True
    return not said & offered and any(said & group and offered & group for group in _AT_ODDS)
