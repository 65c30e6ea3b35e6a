"""Two hints that a sentence gives of every thing in it: is it pointed out, and is it carried?

They only shift chances. A verb that is in neither list shifts none.
"""

import re

from cape_model.core.utterance import Handling

# Model-written. The verbs are stems, with which the spoken verb must start.
_DEMONSTRATIVES = {
    "en": r"\b(this|that|these|those|there|here)\b",
    "de": r"\b(dies|jene)|\b(da|dort|hier|drüben)\b",
    "es": r"\b([eé]st?[aeo]s?|aquel\w*|ahí|allí|allá|aquí)\b",
    "fr": r"\b(ce|cet|cette|ces|ça|cela|ceci|celui|celle|là|ici)\b",
    "it": r"\b(quest|quel|quei|quegli)|\b(lì|là|qui|qua|laggiù)\b",
    "ja": r"[こそあ][のれっ]|そこ|ここ",
}
_CARRIED = {
    "en": "bring|get|giv|gimme|hand|pass|fetch|grab|tak|pick|carry|lift|hold|put|throw|toss|lend",
    "de": "bring|gib|geb|hol|reich|nimm|nehm|greif|schnapp|heb|aufheb|trag|wirf|stell|leg|halt",
    "es": "tr[aá][ei]|dame|dar|p[aá]sa|cog|agarr|toma|recog|alc[aá]n|lleva|levant|pon|tira",
    "fr": "m?'?apport|donn|pass|pren|attrap|ramass|r?am[eè]n|rapport|soul[eè]v|met|pos|jet",
    "it": "port|dammi|dar|pass|prend|afferr|raccog|sollev|mett|posa|butt",
    "ja": "取|とって|持|渡|拾|運|貸|置|捨|つかん",
}
_IN_PLACE = {
    "en": "go|drive|approach|come|sit|look|open|clos|shut|turn|switch|wipe|clean|check",
    "de": "geh|fahr|komm|setz|schau|öffne|schließ|schalt|mach|wisch|putz",
    "es": "ve$|vete|acércate|si[eé]nta|mira|abr|c(ie|e)rr|enc(ie|e)nd|apag|limpi",
    "fr": "va$|allez|avanc|regard|ouvr|ferm|allum|étei|netto|essui",
    "it": "vai$|avvicin|guard|apri|chiud|accend|spegn|puli",
    "ja": "行|移動|座|見て|開|閉|つけ|消|拭",
}


def is_pointed_out(text: str, language: str) -> bool:
    """Say whether a sentence has a demonstrative."""
    return bool(re.search(_DEMONSTRATIVES[language], text.lower()))


def handling_by(verb: str, language: str) -> Handling:
    """Say what a verb, in lower case, does with its thing."""
    if re.match(_CARRIED[language], verb):
        return "carried"
    return "in place" if re.match(_IN_PLACE[language], verb) else ""
