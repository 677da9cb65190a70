"""The languages that lmkb has prompts for, and the class predicate of each."""

CLASS_PREDICATES = {
    "en": "instanceOf",
    "it": "istanzaDi",
    "de": "instanzVon",
    "ru": "экземпляр",
    "es": "instanciaDe",
    "fr": "instanceDe",
    "tr": "nedir",
    "sv": "instansAv",
    "ar": "نوع من",
    "pl": "jestInstancją",
}
