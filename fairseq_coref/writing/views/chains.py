"""A document as bracketed, numbered and optionally coloured text, with its chains below."""

import re
from collections import Counter

from fairseq_coref.core.terminal import printable
from fairseq_coref.writing.views.nesting import Marked, nest
from fairseq_coref.writing.views.shown import Shown

_COLOURS = ("36", "35", "32", "33", "34", "31")  # ANSI: cyan, magenta, green, yellow, blue, red
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WORDINGS_SHOWN = 8


def chains_text(document: Shown, colour: bool) -> str:
    def painted(text: str, number: int) -> str:
        code = _COLOURS[(number - 1) % len(_COLOURS)]
        return f"\x1b[{code}m{text}\x1b[0m" if colour and number else text

    numbered = list(enumerate(document.entities, 1))
    spans = (Marked(m.start_char, m.end_char, n) for n, entity in numbered for m in entity.mentions)
    parts, inside = [], [0]
    for kind, text, number, is_edge in nest(document.text, spans):
        if kind == "open":
            inside.append(number)
            parts.append(painted("[" * is_edge, number))
        elif kind == "close":
            inside.pop()
            parts.append(painted(f"]{number}".translate(_SUBSCRIPT) * is_edge, number))
        else:
            safe = re.sub(r"[^\t\n]+", lambda line: printable(line[0]), text.replace("\r\n", "\n"))
            parts.append(painted(safe, inside[-1]))

    lines = ["".join(parts).rstrip(), ""]
    for number, entity in numbered:
        wordings = Counter(" ".join(mention.text.split()) for mention in entity.mentions)
        listed = [text if n == 1 else f"{text} ({n})" for text, n in wordings.items()]
        more = [f"and {len(listed) - _WORDINGS_SHOWN} more"] * (len(listed) > _WORDINGS_SHOWN)
        name = painted(printable(f"{number} {' '.join(entity.name.split())}"), number)
        lines.append(f"{name}: {printable(', '.join(listed[:_WORDINGS_SHOWN] + more))}")
    return "\n".join(lines if numbered else [*lines, "No entities."]) + "\n"
