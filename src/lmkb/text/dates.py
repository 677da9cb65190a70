"""Dates in their usual spellings, in the languages of the prompts."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace

from lmkb.text.series import roman_value
from lmkb.text.tokenising import LONGEST_VALUE, Relation, plain, words

Day = tuple[int, int, int]

# A year of months for each language. A slash parts the forms of one month.
_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep/sept oct nov dec",
    "januar/jänner februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "styczeń luty marzec kwiecień maj czerwiec "
    "lipiec sierpień wrzesień październik listopad grudzień",
    "stycznia lutego marca kwietnia maja czerwca "
    "lipca sierpnia września października listopada grudnia",
    "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
)
_MONTHS = {
    name: month
    for year in _MONTH_NAMES
    for month, names in enumerate(plain(year).split(), 1)
    for name in names.split("/")
}
_LONGEST_MONTH = (31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_ROUGH_YEARS = 25


def _markers(listing: str) -> re.Pattern[str]:
    """Any of these words, with or without the dots and spaces that are written here."""
    spellings = (re.sub(r"[. ]+", r"[.\\s-]*", each) for each in plain(listing).split("|"))
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(spellings)})(?![^\W\d])")


_BEFORE = "b.c.e.|b.c.|v.chr.|av.j.c.|a.c.|f.kr.|p.n.e.|m.ö.|до н.э.|قبل الميلاد|ق.م.|紀元前|公元前"
_AFTER = "c.e.|a.d.|n.chr.|apr.j.c.|d.c.|e.kr.|n.e.|н.э.|بعد الميلاد|紀元|公元"
_ABOUT = (
    "circa|ca.|c.|about|around|approximately|approx.|um|etwa|vers|hacia|ok.|civarı|civarında|"
    "около|حوالي"
)
_PART = "early|mid.|late|before|after|frühes|spätes|anfang|mitte|ende|vor|nach|seit|since"
_CENTURIES = plain(
    "century|centuries|jahrhunderts|jahrhundert|jh|siècle|secolo|siglo|yüzyılda|yüzyıl|wiek|век|"
    "القرن|世紀|世纪"
)
_MILLENNIA = plain("millennium|jahrtausend|millénaire|millennio|milenio|binyıl|тысячелетие")
_BEFORE_ERA, _COMMON_ERA, _ROUGHLY, _PARTLY = map(_markers, (_BEFORE, _AFTER, _ABOUT, _PART))
_FILLERS = _markers(
    "the|of|on|in|year|de|del|le|des|am|im|jahr|jahre|yılında|года|году|год|гг.|г.|roku|r.|عام|"
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)
DATE_WORDS = frozenset(
    [
        *_MONTHS,
        "jahr",
        "jahre",
        *words(f"{_BEFORE} {_AFTER} {_ABOUT} {_PART} {_CENTURIES} {_MILLENNIA}"),
    ]
) - {"mars"}
"""Those that may have a capital in a date. With one, Mars is the planet, as in Mars 2020."""
_DIGIT_OR_CENTURY = re.compile(r"\d|[IVX]e?\.? (?:si[eè]cle|secolo|wiek|век)|iglo [IVX]")
_MODEL_NAME = re.compile(r"(?!AD|BC|CE)[A-Z]{1,2}[- ]?\d+")
"""C-130 is not circa 130, and DC-10 not the year 10."""
_ISO = re.compile(
    r"([+-]?\d{4,16})-(\d\d)(?:-(\d\d)(?:[t ]\d\d:\d\d[\d:.]*)?(?:z|[+-]\d\d:?\d\d)?)?"
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?(?:[-/.月] ?(\d\d?)[.日]?|月)")
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4})")
_MONTH_FIRST = re.compile(r"(\d\d?)/(\d{4})")
_DECADE = re.compile(r"(?:annees|anni|decada) (\d{3}0)|(\d{2,3}0)(?:'?s|er|-talet|'l[ae]r|-[ех])")
_PERIOD = re.compile(rf"({_CENTURIES})|{_MILLENNIA}")
_NTH = re.compile(r"(\d\d?|[ivx]+)(?:st|nd|rd|th|e|\.)?")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|o)\b")


@dataclass(frozen=True, slots=True)
class Date:
    """The days that a spelling covers. There is no year 0: 44 BCE is -44."""

    first: Day
    last: Day
    rough: bool = False
    common_era: bool = False
    """It says so. Where the topic is ancient, "19th century" need not be "19th century AD"."""

    @property
    def key(self) -> Hashable:
        """Equal for spellings of one date."""
        return self.first, self.last, self.rough

    @property
    def reach(self) -> tuple[Day, Day]:
        """Two dates whose reaches do not overlap are different."""
        slack = _ROUGH_YEARS if self.rough else 0
        (first_year, *first), (last_year, *last) = self.first, self.last
        return (first_year - slack, first[0], first[1]), (last_year + slack, last[0], last[1])

    def against(self, truth: "Date") -> Relation:
        """How this stands to the true date. It is never `narrower`."""
        if (self.first, self.last) == (truth.first, truth.last):
            return "same"
        if self.first <= truth.first and truth.last <= self.last:
            return "broader"
        slack = _ROUGH_YEARS if self.rough or truth.rough else 0
        earliest = (self.first[0] - slack, *self.first[1:])
        latest = (self.last[0] + slack, *self.last[1:])
        return "unclear" if earliest <= truth.last and truth.first <= latest else "different"


def may_be_date(text: str) -> bool:
    """A quick test that every date and every number in digits passes, and few names do."""
    return bool(_DIGIT_OR_CENTURY.search(text))


def is_vague_date(text: str) -> bool:
    """Whether it is a date whose days cannot be told: "late 1990s", "after 539 BC", "14 March"."""
    if len(text) > LONGEST_VALUE or not may_be_date(text):
        return False
    text, parts = _PARTLY.subn(" ", plain(text))
    if parts:
        return bool(read_dates(text.strip(" -")))
    return bool(_with_month_name(f"{text} 2000", 1, has_era=False))


def read_dates(text: str) -> tuple[Date, ...]:
    """Every date that the whole text can mean: two for 01/02/2024, and none for other text."""
    if len(text) > LONGEST_VALUE or not may_be_date(text) or _MODEL_NAME.fullmatch(text):
        return ()
    if found := _ISO.fullmatch(text := plain(text)):
        return _dates(*(int(part or 0) for part in found.groups()))
    text, before = _BEFORE_ERA.subn(" ", text)
    text, after = _COMMON_ERA.subn(" ", text)
    text, rough = _ROUGHLY.subn(" ", text.replace("~", " circa "))
    text = " ".join(_FILLERS.sub(" ", text).split()).strip(" ,.")
    if before or after:
        text = re.sub(r"(?<=\d),(?=\d{3}$)", "", text)
    sign, has_era = -1 if before else 1, bool(before or after)
    dates = (
        _period(text, sign, has_era)
        or _in_digits(text, sign)
        or _with_month_name(text, sign, has_era)
    )
    return tuple(replace(date, rough=bool(rough), common_era=bool(after)) for date in dates)


def _period(text: str, sign: int, has_era: bool) -> tuple[Date, ...]:
    if found := re.fullmatch(r"(\d{1,12}) ?年?" if has_era else r"([1-9]\d{2,3}) ?年?", text):
        years = [int(found[1])]
    elif found := _DECADE.fullmatch(text):
        years = [start := int(found[1] or found[2]), start + 9]
    elif (found := _PERIOD.search(text)) and (nth := _nth(text.replace(found[0], "", 1))):
        length = 100 if found[1] else 1000
        years = [(nth - 1) * length + 1, nth * length]
    else:
        return ()
    years = [sign * year for year in years]
    return (Date((min(years), 1, 1), (max(years), 12, 31)),)


def _nth(text: str) -> int:
    """18 for "18th", "18." and "xviiie", and 0 for other text."""
    if not (found := _NTH.fullmatch(text.strip(" -"))):
        return 0
    return int(found[1]) if found[1].isdecimal() else roman_value(found[1].upper())


def _in_digits(text: str, sign: int) -> tuple[Date, ...]:
    if found := _YEAR_FIRST.fullmatch(text):
        return _dates(sign * int(found[1]), int(found[2]), int(found[3] or 0))
    if found := _MONTH_FIRST.fullmatch(text):
        return _dates(sign * int(found[2]), int(found[1]), 0)
    if not (found := _YEAR_LAST.fullmatch(text)):
        return ()
    first, second, year = int(found[1]), int(found[3]), sign * int(found[4])
    day_first, month_first = _dates(year, second, first), _dates(year, first, second)
    # Where dots part the numbers, the day leads.
    if first == second or (found[2] == "." and day_first):
        return day_first
    return day_first + month_first


def _with_month_name(text: str, sign: int, has_era: bool) -> tuple[Date, ...]:
    parts = re.split(r"[ ,./-]+", _ORDINAL.sub("", text))
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    numbers = [part for part in parts if part.isdecimal()]
    if len(months) != 1 or len(numbers) not in (1, 2) or len(parts) != len(numbers) + 1:
        return ()
    *day, year = sorted(numbers, key=lambda number: len(number) > 2)
    if len(year) < 3 and not has_era:  # "March 11" names no year, and "11 March 52" no century.
        return ()
    return _dates(sign * int(year), months[0], int(day[0]) if day else 0)


def _dates(year: int, month: int, day: int) -> tuple[Date, ...]:
    """The date, if there is one. A month or day of 0 is left open."""
    if month > 12 or day > (_LONGEST_MONTH[month - 1] if month else 0):
        return ()
    return (Date((year, month or 1, day or 1), (year, month or 12, day or 31)),)
