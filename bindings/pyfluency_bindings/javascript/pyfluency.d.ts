/** Loads the library from an address or bytes: by default pyfluency.wasm, from beside this module. */
export function load(wasm?: string | URL | BufferSource | WebAssembly.Module): Promise<Library>;

/** Lays lists out for `scoreBatch`. They are all transcripts or all not, and have no verdicts. */
export function pack(lists: readonly List[]): Batch;

/** A call that the library refused. `status` is a pf_status of pyfluency.h. */
export class FluencyError extends Error {
  readonly status: number;
  /** Those of a visit that gets no risk. */
  readonly cautions: Cautions;
}

/** Codes such as "not_given". Show them with any number; `Library.label` words them. */
export type Cautions = readonly string[];

export interface Library {
  readonly version: string;
  /** What a clinician reads for a measure or a caution. */
  label(name: string): string | null;
  /** Validates and copies the contents of a .pfm file. */
  open(file: ArrayBuffer | Uint8Array): Model;
}

/** An array of responses, one string of running text, or either in full. */
export type List =
  | readonly string[]
  | string
  | {
      /** Text, or its UTF-8. */
      responses: readonly (string | Uint8Array)[];
      /** Seconds into the test. */
      onsets?: readonly (number | null)[];
      verdicts?: readonly (Verdict | null | undefined)[];
      /** Running text: a string may hold many responses, or part of one. */
      transcript?: boolean;
      /** Verdicts on single words, as in a transcript: `{ ...word, verdict }`, with one of `Model.words`. */
      rulings?: readonly (Pick<Word, "string" | "offset" | "size"> & { response?: string; verdict: Verdict })[];
      /** If false, the test gets the caution "not_valid" and no scores or risk. */
      valid?: boolean;
    };

/** An examiner's ruling. "distinct" is correct, though it looks like a repetition. */
export type Verdict = "correct" | "repetition" | "intrusion" | "distinct" | "ignored" | "aside" | "no_aside";

/** Lists in the layout of an Arrow list<string>. */
export interface Batch {
  text: Uint8Array;
  stringStarts: Int32Array;
  listStarts: Int32Array;
  onsets?: Float64Array;
  transcript?: boolean;
}

export interface Word {
  /** The index of the string in which the response starts. */
  string: number;
  /** Where it starts in that string, and its length, in bytes of UTF-8. */
  offset: number;
  size: number;
  response: string;
  /** The lexicon's word for it. */
  word: string | null;
  status: "correct" | "repetition" | "intrusion" | "unrecognized" | "aside";
  /** Why it was not taken as typed. */
  reason: string | null;
  /** A word spelled like an unrecognized response. */
  suggestion: string | null;
  /** Its code. In a list with the caution "other_language", that of the language that it reads as. */
  language: string | null;
  subcategories: readonly string[];
  onset: number;
  /** 1 where a cluster starts and 0 where one goes on. */
  switch: number;
  dropSwitch: number;
  deltaSwitch: number;
  slopeSwitch: number;
  /** The index of the word that starts its cluster. Troyer's clusters overlap. */
  clusterStart: number;
}

/** A person's earlier tests: the first one's count, their number (1 if left out), and the days since the first. */
export interface Earlier {
  firstCount: number;
  nEarlier?: number;
  days?: number;
}

export interface Person {
  age?: number | null;
  sex?: "female" | "male" | "F" | "M" | "unknown";
  education?: number | null;
  /** The test's seconds, if not the usual. */
  duration?: number;
}

export interface Visit {
  lists?: Record<string, List>;
  covariates?: Record<string, number | string | null>;
}

export interface Prediction {
  risk: number;
  decision: "negative" | "positive" | "uncertain";
  cautions: Cautions;
  taskRisks: Record<string, number>;
  /** In log-odds. Empty without `explain`. */
  contributions: Record<string, number>;
}

/** An open model file. Undefined numbers are NaN. */
export interface Model {
  readonly tasks: readonly string[];
  readonly covariates: readonly string[];
  /** The groups of measures that `setMeasures` takes. */
  readonly groups: readonly string[];
  /** The credits and licences of its lexicons. */
  readonly notices: string;
  /** Whether it can predict. */
  readonly trained: boolean;
  /** How it scores, and how it was trained. */
  readonly card: Record<string, unknown>;
  scoreNames(task: string): readonly string[];
  /** The group of each of `scoreNames`. */
  scoreGroups(task: string): readonly string[];
  /** The codes of the languages that a task scores. */
  languages(task: string): readonly string[];
  /** The words of a task's lexicon. */
  entries(task: string): readonly string[];
  /** The values that a covariate may take; none if it is a number. */
  levels(covariate: string): readonly string[];
  /** Whose norms a task has. */
  normsSource(task: string): string | null;
  /** Computes only these groups, such as "counts,clusters". At first, "all". */
  setMeasures(groups: string): void;
  score(task: string, list: List): Record<string, number> & { readonly cautions: Cautions };
  /** The audit trail. */
  words(task: string, list: List): Word[];
  /** Where the count stands among healthy people; NaN where the norms do not apply. */
  norms(task: string, list: List, person: Person): { zScore: number; percentile: number };
  /** The sums of the counts of a visit's letter tasks. NaN if a letter is missing or unreadable. */
  total(letters: Record<string, List>): Record<string, number> & { readonly cautions: Cautions };
  totalNorms(letters: Record<string, List>, person: Person): { zScore: number; percentile: number };
  /** Where the count stands among healthy people who began with the same; NaN where none apply. */
  change(task: string, list: List, earlier: Earlier): { changeZ: number; reliableDecline: number };
  totalChange(letters: Record<string, List>, earlier: Earlier): { changeZ: number; reliableDecline: number };
  /** A row for each list, in the order of `scoreNames`, and the cautions of each. */
  scoreBatch(task: string, lists: readonly List[] | Batch): Float64Array[] & { readonly cautions: Cautions[] };
  /** The risk at the last of a person's visits. To explain it takes longer. */
  predict(visits: readonly Visit[], options?: { explain?: boolean }): Prediction;
  /** Frees the model's memory, which the garbage collector cannot. */
  close(): void;
}
