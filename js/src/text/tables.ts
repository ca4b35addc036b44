/** The Python package's word lists, which its tables.py explains. Words are lower case. */

import tables from "../../../service/emplite/text/tables.json" with { type: "json" };

export const CLITICS = new Set(tables.clitics);
export const FUSED_WORDS = new Set(tables.fused_words);
export const TREEBANK_BRACKETS = new Map(Object.entries(tables.treebank_brackets));
export const STAND_INS = new Map(
  Object.entries(tables.stand_ins).flatMap(([value, names]) =>
    names.map((name) => [name, value] as const),
  ),
);
export const DOMAINS = new Set(tables.domains);
export const FILE_EXTENSIONS = new Set(tables.file_extensions);
export const ABBREVIATIONS_WITH_STOP = new Set(tables.abbreviations_with_stop);
export const ABBREVIATIONS_BEFORE_NAMES = new Set(tables.abbreviations_before_names);
export const ABBREVIATIONS = new Set(tables.abbreviations);
export const UNFINISHED_AFTER = new Set(tables.unfinished_after);
export const OFTEN_UNFINISHED_AFTER = new Set(tables.often_unfinished_after);
export const ENGLISH_WORDS = new Set(tables.english_words);
export const FOREIGN_WORDS = new Set(tables.foreign_words);
export const NAME_PARTICLES = new Set(tables.name_particles);
