"""The names of everyday things in each language, from `things.yaml`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from cape_model.core.yaml_files import read_yaml
from cape_model.language.tags import LANGUAGES

_ROOMS = """
kitchen, bedroom, bathroom, living room, dining room, hallway, office, garden, garage,
küche, schlafzimmer, bad, badezimmer, wohnzimmer, esszimmer, flur, büro, garten,
cocina, dormitorio, habitación, baño, salón, comedor, pasillo, oficina, jardín,
cuisine, chambre, salle de bain, salon, salle à manger, couloir, jardin,
cucina, camera da letto, bagno, salotto, soggiorno, sala da pranzo, corridoio, ufficio, giardino,
台所, キッチン, 寝室, 浴室, リビング, 廊下, 玄関, 庭
"""
ROOMS = frozenset(name.strip() for name in _ROOMS.split(","))
"""These are places whatever the head says, since a room has no box to grasp."""


class Name(NamedTuple):
    """A thing's name in one language."""

    word: str
    english: str
    gender: str = ""
    """`m`, `f` or `n`, in the languages that have them."""
    is_plural: bool = False
    """One thing has a plural name: "gafas"."""


@cache
def all_names(language: str) -> tuple[Name, ...]:
    """Return every name, with each thing's usual one before its others."""
    names = []
    for row in read_yaml(Path(__file__).with_name("things.yaml")).splitlines():
        cells = dict(zip(LANGUAGES, (cell.split(",") for cell in row.split(";")), strict=True))
        english = cells["en"][0].partition("/")[0]
        for entry in cells[language]:
            word, _, marks = entry.strip().partition("/")
            names.append(Name(word, english, marks.replace("p", ""), "p" in marks))
    return tuple(names)


def name_in(language: str, english: str) -> Name | None:
    """Return what a language usually calls a thing, if the lexicon has it.

    >>> name_in("de", "sofa")
    Name(word='Sofa', english='couch', gender='n', is_plural=False)
    """
    usual = next((n.english for n in all_names("en") if n.word == english.lower()), None)
    names = all_names(language) if language in LANGUAGES else ()
    return next((name for name in names if name.english == usual), None)
