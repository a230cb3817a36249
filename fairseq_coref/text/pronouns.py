"""The personal and possessive pronouns of each language, for annotating them."""

# The third person, then the first and the second of the singular.
_LISTS = {
    "en": "he him his she her hers it its they them their theirs / i me my mine / you your yours",
    "ca": "ell ella ells elles el la els les li ho seu seva seus seves / jo em mi meu / tu et teu",
    "cs": "on ona ono oni ony ho jej jeho něj něho mu jemu němu něm ním jím ji jí ni ní je ně jim "
    "nim jich nich nimi její jejího jejich / já mě mne mi mně můj moje / ty tě ti tvůj vy vás vám",
    "da": "han ham hans hun hende hendes den dens det dets de dem deres sin sit sine / jeg mig min "
    "mit mine / du dig din dit dine",
    "de": "er ihn ihm sie es ihnen ihr ihre ihrem ihren ihrer ihres sein seine seinem seinen "
    "seiner seines dessen deren / ich mich mir mein meine meinem meinen meiner meines / du dich "
    "dir dein deine deinem deinen deiner deines",
    "es": "él ella ello ellos ellas lo la le los las les su sus suyo suya suyos suyas / yo me mí "
    "mi mis mío mía conmigo / tú te ti tu tus tuyo tuya contigo usted vos",
    "eu": "bera berak berari bere beraren berarekin hura hark hari haren harekin haiek haiei haien "
    "beraiek beraien beren euren hau honek honi honen hori horrek horri horren / ni nik niri nire "
    "/ zu zuk zuri zure",
    "fr": "il elle ils elles le la l' les lui eux leur leurs son sa ses / je j' me m' moi mon ma "
    "mes / tu te t' toi ton ta tes vous votre vos",
    "hu": "ő őt ők őket neki nekik vele velük róla tőle övé az azt / én engem nekem / "
    "te téged neked",
    "it": "lui lei egli ella esso essa essi esse loro lo la l' li le gli suo sua suoi sue / io me "
    "mi mio mia miei mie / tu te ti tuo tua tuoi tue",
    "ja": "彼 彼女 彼ら 彼女ら それ その これ この / 私 僕 俺 / あなた 君",
    "nl": "hij hem zijn z'n zij ze haar het hen hun / ik me mij mijn / jij je jou jouw u uw",
    "no": "han ham hans hun henne hennes den dens det dets de dem deres sin sitt sine / jeg meg "
    "min mitt mine / du deg din ditt dine",
    "pl": "on ona ono oni one go jego niego mu jemu niemu nim ją nią jej niej je nie ich nich im "
    "nimi / ja mnie mi mną mój moja moje / ty cię ciebie ci tobie twój twoja twoje",
    "pt": "ele ela eles elas o a os as lhe lhes dele dela deles delas seu sua seus suas / eu me "
    "mim meu minha meus minhas comigo / tu te ti teu tua teus tuas contigo você",
    "ru": "он она оно они его него ему нему им ним нём нем её ее неё нее ей ней их них ими ними / "
    "я меня мне мной мой моя моё мои мою моей моего моих / "
    "ты тебя тебе тобой твой твоя вы вас вам ваш",
    "sv": "han honom hans hon henne hennes den det dess de dem deras sin sitt sina / jag mig min "
    "mitt mina / du dig din ditt dina",
    "tr": "o onu ona onda ondan onun onlar onları onlara onların / ben beni bana benim / sen seni "
    "sana senin",
    "zh": "他 她 它 他们 她们 它们 其 / 我 / 你 您",
}
_LISTS["nb"] = _LISTS["no"]
_SHORT = 4  # letters


class Pronouns:
    def __init__(self, language: str) -> None:
        persons = _LISTS.get(language, "//").split("/")
        self._third, self._first, self._second = (frozenset(own.split()) for own in persons)

    def is_third_person(self, word: str, may_be_name: bool) -> bool:
        """In a language with no list, any short word that is a whole mention and no name."""
        if self._third:
            return word in self._third
        return len(word) <= _SHORT and word.isalpha() and not may_be_name

    def is_speaker_or_hearer(self, word: str) -> bool:
        return self.person_of(word) is not None

    def person_of(self, word: str) -> str | None:
        return "I" if word in self._first else "you" if word in self._second else None
