"""The English words that the parser knows. Any other word is taken for part of a noun."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MARKS = frozenset(",.;:!?")
DEMONSTRATIVES = _words("that this these those")
PRONOUNS = _words("one ones thing things object item stuff")
DEICTICS = DEMONSTRATIVES | PRONOUNS | _words("there here it them thats theres")
DETERMINERS = DEMONSTRATIVES | _words("the a an my your his her our their some another")

COLOURS = {
    **{
        name: name
        for name in _words("red orange yellow green blue purple pink brown black white grey")
    },
    **{"gray": "grey", "silver": "grey", "gold": "yellow", "golden": "yellow", "violet": "purple"},
    **{"beige": "brown", "tan": "brown", "navy": "blue"},
}
EXTREMES = {
    **dict.fromkeys(("left", "leftmost"), "left"),
    **dict.fromkeys(("right", "rightmost"), "right"),
    **dict.fromkeys(("middle", "center", "centre"), "middle"),
    **dict.fromkeys(("big", "bigger", "biggest", "large", "larger", "largest"), "big"),
    **dict.fromkeys(("small", "smaller", "smallest", "little", "tiny"), "small"),
    "other": "other",
}
SIDES = _words("left right middle center centre")
MODIFIERS = frozenset([*COLOURS, *EXTREMES]) | _words("""
    dark bright tall short long empty full old new clear wooden first second third last same
    nearest closest farthest two three four
""")
ALSO_MODIFIERS = _words("orange")
ALSO_NOUNS = _words("can robot top hand pick back lift turn show cover")
PARTICIPLES = _words(
    "sitting standing lying laying hanging leaning resting located placed attached connected"
)
CONTAINERS = _words("pair piece set bunch couple kind sort roll pile stack")

PLACES = _words("""
    on in at under underneath beneath below above over behind beside besides near next by between
    inside outside against across along around atop onto into close
""")
FUNCTION_WORDS = (
    MARKS | DEICTICS | DETERMINERS | PLACES | SIDES | _words("""
    to from with without of for off up down back out away front top bottom and or but then so if
    which who where what when how why is are was were am be been has have had do does did don
    i me we us you he she they s m d ll re ve t im can could would will shall should may might must
    please kindly just now again too also very really quickly actually maybe only all
    bring give get fetch grab take pick hand pass put move carry hold lift show find look see go
    come throw toss open turn clean wipe want wanted need like mean meant let help tell use try
    point pointing hey hi hello ok okay yes yeah yep no nope not oh um uh er hmm well robot thanks
    thank sorry stop wait bye goodbye good great nice fine cool perfect wrong mind possible able
    """)
)  # fmt: skip
ABSTRACT = _words("""
    time weather day today tomorrow morning afternoon evening night name joke favor favour moment
    minute idea job problem question nothing something anything everything enough done ready
    hungry thirsty tired happy busy
    cancel continue follow stay start quiet slow faster slower forward backward
""")

IDIOMS = re.compile(
    r"\b(never mind|excuse me|(got|forget|stop|do|cancel) (it|that)|(hi|hello|hey) there"
    r"|that (s|is) (all|it|enough|great|good|nice|fine|perfect|right|wrong|ok|okay)"
    r"(?= ?([,.!]|thank|$))"
    r"|(come|stay|wait|stop|go)( over| right)? (here|there)"
    r"|(turn|go|move) (left|right)(?= ?([,.!]|please|$))"
    r"|all right|right (now|away)|(how much|a lot|so much|very much))\b"
)
# A question that points nothing out: "what time is it", "how are you", "who won the match".
SMALL_TALK = re.compile(
    r"(?!.*\b(that|this|these|those|bring|give|get|fetch|grab|pass|hand|about)\b)"
    r"(\w+ ){0,2}(what|how|who|when|why)\b.*"
)

_LEAD = r"(, )?((that|which) )?((is|s|are) )?((over )?(there|here) )?(\w+ing )?"
SIDE = re.compile(
    _LEAD + r"(on|to|at|in) the (far )?(?P<side>left|right|middle|center|centre)\b(?! (side )?of)"
)
RELATION = re.compile(
    _LEAD + r"(?:(?P<left_of>((on|to|at) the )?left (side )?of)"
    r"|(?P<right_of>((on|to|at) the )?right (side )?of)"
    r"|(?P<next_to>(right )?(next to|beside|near to|near|by|close to))"
    r"|(?P<under>under|underneath|beneath|below)|(?P<on>on top of|on|atop))\b"
)
