"""The few typographic moves that formulas need, for a terminal and for a web page."""

from html import escape


class Text:
    """Plain text. Other kinds of markup override what they can do better."""

    beside = " "  # between symbols that are multiplied
    times = " × "

    def variable(self, letter: str) -> str:
        return letter

    def word(self, word: str) -> str:
        return word

    def number(self, text: str, role: str = "") -> str:
        return text

    def coloured(self, content: str, role: str) -> str:
        return content

    def unbroken(self, content: str) -> str:
        return content

    def operator(self, sign: str) -> str:
        return f" {sign} "

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        return base + (f"_{below}" if below else "") + (f"^{above}" if above else "")

    def primed(self, base: str, below: str = "") -> str:
        return self.scripts(f"{base}′", below)

    def squared(self, base: str) -> str:
        return f"{base}²"

    def exponential(self, power: str) -> str:
        return f"exp({power})"

    def fraction(self, top: str, bottom: str) -> str:
        top, bottom = (f"({part})" if " " in part else part for part in (top, bottom))
        return f"{top}/{bottom}"

    def big_sum(self, index: str) -> str:
        return f"Σ_{index} "


class Html(Text):
    """HTML for the player's stylesheet. A line may break only before +, − or ×."""

    beside = "\u202f"
    times = "\u2009×\u202f"

    def variable(self, letter: str) -> str:
        return f"<i>{letter}</i>"

    def word(self, word: str) -> str:
        return escape(word)

    def number(self, text: str, role: str = "") -> str:
        mantissa, _, exponent = text.partition("e")
        return self.coloured(f"{mantissa}·10<sup>{exponent}</sup>" if exponent else text, role)

    def coloured(self, content: str, role: str) -> str:
        return f"<span class={role}>{content}</span>" if role else content

    def unbroken(self, content: str) -> str:
        # Only a single product: anything that holds a sum may be too long for one line.
        return content if "\u00a0" in content else content.replace("\u2009", "\u202f")

    def operator(self, sign: str) -> str:
        return f" {sign}\u00a0"

    def scripts(self, base: str, below: str = "", above: str = "") -> str:
        if below and above:
            return f"{base}<span class=scripts><sup>{above}</sup><sub>{below}</sub></span>"
        return base + (f"<sub>{below}</sub>" if below else f"<sup>{above}</sup>" if above else "")

    def primed(self, base: str, below: str = "") -> str:
        return self.scripts(base, below, "′")

    def squared(self, base: str) -> str:
        return f"{base}<sup>2</sup>"

    def exponential(self, power: str) -> str:
        return f"<i>e</i><sup>{power}</sup>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<span class=fraction><span>{top}</span><span>{bottom}</span></span>"

    def big_sum(self, index: str) -> str:
        return f"<span class=sigma>Σ</span><sub><i>{index}</i></sub>\u202f"


TEXT, HTML = Text(), Html()
