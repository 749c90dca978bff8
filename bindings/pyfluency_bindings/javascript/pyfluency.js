// libpyfluency for browsers and Node. pyfluency.d.ts documents the API.

const PF_TASKS = 0, PF_SCORES = 1, PF_ENTRIES = 2, PF_COVARIATES = 3, PF_LEVELS = 4, PF_FEATURES = 5;
const PF_GROUPS = 6, PF_SCORE_GROUPS = 7, PF_LANGUAGES = 8;
const PF_RESPONSES = 0, PF_TRANSCRIPT = 1;
const PF_BAD_ARGUMENT = 3, PF_OUT_OF_MEMORY = 4, PF_CANNOT_READ = 5, PF_NO_PREDICTOR = 30;
const PF_WORD_STRING = 0, PF_WORD_START = 1, PF_WORD_END = 2, PF_WORD_ONSET = 3, PF_WORD_SWITCH = 4;
const PF_WORD_DROP_SWITCH = 5, PF_WORD_DELTA_SWITCH = 6, PF_WORD_SLOPE_SWITCH = 7, PF_WORD_CLUSTER_START = 8;
const PF_WORD_OFFSET = 10, PF_WORD_LANGUAGE = 104;
const PF_WORD_ENTRY = 100, PF_WORD_STATUS = 101, PF_WORD_REASON = 102, PF_WORD_SUGGESTION = 103;
const PF_RISK = 0, PF_DECISION = 1, PF_TASK_RISKS = 2;
const VERDICTS = { correct: 1, repetition: 2, intrusion: 3, distinct: 5, ignored: 6, aside: 7, no_aside: 8 };
const SEXES = { male: 0, m: 0, female: 1, f: 1, unknown: 2 };

const NO_CAUTIONS = Object.freeze([]);
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class FluencyError extends Error {
  name = "FluencyError";

  constructor(status, message, cautions = []) {
    super(message);
    this.status = status;
    this.cautions = cautions;
  }
}

async function contents(url) {
  if (String(url).startsWith("file:")) {
    // Bundlers must not see this name: a browser has no such module.
    const files = ["node", "fs/promises"].join(":");
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(new URL(url));
  }
  const response = await fetch(url);
  if (response.ok && !response.headers.get("content-type")?.includes("html")) return response.arrayBuffer();
  throw new FluencyError(PF_CANNOT_READ, `pyfluency.wasm is not served at ${url}. Give load() its address.`);
}

export async function load(wasm = new URL("./pyfluency.wasm", import.meta.url)) {
  if (typeof wasm === "string" || wasm instanceof URL) wasm = await contents(wasm);
  const module = wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm);
  const { exports: c } = await WebAssembly.instantiate(module);
  c._initialize();
  const heap = new Heap(c);
  const label = (name) => heap.scope(() => heap.string(c.pf_label(heap.putString(name))));
  return { version: heap.string(c.pf_version()), label, open: (file) => new Model(heap, file) };
}

export function pack(lists) {
  lists = lists.map(spelledOut);
  const transcript = lists[0]?.transcript ?? false;
  let nStrings = 0, room = 0;
  for (const list of lists) {
    if (list.transcript !== transcript || list.verdicts || list.rulings?.length || list.valid === false)
      throw new TypeError("A batch takes one kind of list, without verdicts.");
    nStrings += list.responses.length;
    for (const response of list.responses) room += 3 * response.length;
  }
  const text = new Uint8Array(room), onsets = new Float64Array(nStrings);
  const stringStarts = new Int32Array(nStrings + 1), listStarts = new Int32Array(lists.length + 1);
  let s = 0;
  lists.forEach((list, k) => {
    for (let i = 0; i < list.responses.length; i++, s++) {
      stringStarts[s + 1] = write(list.responses[i], text, stringStarts[s]);
      onsets[s] = list.onsets?.[i] ?? NaN;
    }
    listStarts[k + 1] = s;
  });
  return { text: text.subarray(0, stringStarts[s]), stringStarts, listStarts, onsets, transcript };
}

function spelledOut(list) {
  if (typeof list === "string") return { responses: [list], transcript: true };
  const { responses, onsets, transcript, ...review } = Array.isArray(list) ? { responses: list } : list;
  if (!Array.isArray(responses) || (onsets && onsets.length !== responses.length))
    throw new TypeError("A list needs an array of responses and, if it is timed, an onset for each.");
  return { ...review, responses, onsets, transcript: Boolean(transcript) };
}

/** Puts a response's UTF-8 at `at`, and returns its end. TextEncoder is slow for short ASCII. */
function write(response, text, at) {
  if (response instanceof Uint8Array) return text.set(response, at), at + response.length;
  if (typeof response !== "string") throw new TypeError(`The response ${response} is not text.`);
  for (let i = 0; i < response.length; i++)
    if ((text[at + i] = Math.min(response.charCodeAt(i), 128)) === 128)
      return at + encoder.encodeInto(response, text.subarray(at)).written;
  return at + response.length;
}

/** The module's memory. It moves when it grows, so no view of it is kept. */
class Heap {
  #taken = [];

  constructor(c) {
    this.c = c;
  }

  view(Type, pointer, length) {
    return new Type(this.c.memory.buffer, pointer >>> 0, length);
  }

  string(pointer, size) {
    if (!pointer) return null;
    const bytes = this.view(Uint8Array, pointer);
    return decoder.decode(bytes.subarray(0, size ?? bytes.indexOf(0)));
  }

  check(status) {
    if (status) throw new FluencyError(status, this.string(this.c.pf_status_message(status)));
  }

  /** Runs `action`, then frees all that it took. */
  scope(action) {
    const mark = this.#taken.length;
    try {
      return action();
    } finally {
      for (const pointer of this.#taken.splice(mark)) this.c.free(pointer);
    }
  }

  take(size) {
    const pointer = size < 2 ** 31 ? this.c.malloc(size + 1) : 0;
    this.check(pointer ? 0 : PF_OUT_OF_MEMORY);
    this.#taken.push(pointer);
    return pointer;
  }

  put(Type, values) {
    const pointer = this.take(values.length * Type.BYTES_PER_ELEMENT);
    this.view(Type, pointer, values.length).set(values);
    return pointer;
  }

  putString(text) {
    return this.put(Uint8Array, encoder.encode(`${text}\0`));
  }

  /** Calls a function whose last argument takes a handle or a size. Returns its result and that. */
  call(f, ...values) {
    return this.scope(() => {
      const out = this.put(Uint32Array, [0]);
      return [f(...values, out), this.view(Uint32Array, out, 1)[0]];
    });
  }

  create(f, ...values) {
    const [status, handle] = this.call(f, ...values);
    this.check(status);
    return handle;
  }
}

class Model {
  #heap;
  #model = 0;
  #work = 0;
  #scoreNames;
  #features;

  constructor(heap, file) {
    const { c } = (this.#heap = heap), bytes = new Uint8Array(file);
    this.#model = heap.scope(() => heap.create(c.pf_model_open, heap.put(Uint8Array, bytes), bytes.length));
    this.#work = heap.create(c.pf_workspace_create, this.#model);
    this.tasks = this.#names(PF_TASKS);
    this.covariates = this.#names(PF_COVARIATES);
    this.groups = this.#names(PF_GROUPS);
    this.#features = this.#names(PF_FEATURES);
    this.#scoreNames = this.tasks.map((_, task) => this.#names(PF_SCORES, task));
    const [status, person] = heap.call(c.pf_person_create, this.#model, 1);
    c.pf_person_destroy(person);
    this.trained = status !== PF_NO_PREDICTOR;
  }

  close() {
    this.#heap.c.pf_workspace_destroy(this.#work);
    this.#heap.c.pf_model_close(this.#model);
    this.#model = this.#work = 0;
  }

  get card() {
    return this.#using((heap, c) => JSON.parse(heap.string(...heap.call(c.pf_model_card, this.#model))));
  }

  get notices() {
    return this.#using((heap, c) => heap.string(...heap.call(c.pf_model_notices, this.#model)));
  }

  scoreGroups(task) {
    return this.#names(PF_SCORE_GROUPS, this.#find(task));
  }

  scoreNames(task) {
    return this.#scoreNames[this.#find(task)];
  }

  languages(task) {
    return this.#names(PF_LANGUAGES, this.#find(task));
  }

  entries(task) {
    return this.#names(PF_ENTRIES, this.#find(task));
  }

  levels(covariate) {
    return this.#names(PF_LEVELS, this.covariates.indexOf(covariate));
  }

  normsSource(task) {
    return this.#using((heap, c) =>
      heap.string(...heap.call(c.pf_norms_source, this.#model, this.#find(task))));
  }

  setMeasures(groups) {
    this.#using((heap, c) => this.#check(c.pf_workspace_set_measures(this.#work, heap.putString(groups))));
  }

  score(task, list) {
    return this.#using(() => this.#scores(task, this.#run(task, list).scores));
  }

  total(letters) {
    return this.#using(() => this.#scores(Object.keys(letters).pop(), this.#addUp(letters)));
  }

  words(task, list) {
    return this.#using((heap, c) => {
      const { text: typed } = this.#run(task, list), work = this.#work;
      return Array.from({ length: c.pf_word_count(work) }, (_, i) => {
        const number = (field) => c.pf_word_number(work, i, field);
        const text = (field) => heap.string(c.pf_word_text(work, i, field));
        return {
          string: number(PF_WORD_STRING),
          offset: number(PF_WORD_OFFSET),
          size: number(PF_WORD_END) - number(PF_WORD_START),
          response: decoder.decode(typed.subarray(number(PF_WORD_START), number(PF_WORD_END))),
          word: text(PF_WORD_ENTRY),
          status: text(PF_WORD_STATUS),
          reason: text(PF_WORD_REASON),
          suggestion: text(PF_WORD_SUGGESTION),
          language: text(PF_WORD_LANGUAGE),
          subcategories: this.#strings((k) => c.pf_word_subcategory(work, i, k)),
          onset: number(PF_WORD_ONSET),
          switch: number(PF_WORD_SWITCH),
          dropSwitch: number(PF_WORD_DROP_SWITCH),
          deltaSwitch: number(PF_WORD_DELTA_SWITCH),
          slopeSwitch: number(PF_WORD_SLOPE_SWITCH),
          clusterStart: number(PF_WORD_CLUSTER_START),
        };
      });
    });
  }

  norms(task, list, person) {
    return this.#using(() => (this.#run(task, list), this.#standing(person)));
  }

  totalNorms(letters, person) {
    return this.#using(() => (this.#addUp(letters), this.#standing(person)));
  }

  change(task, list, earlier) {
    return this.#using(() => (this.#run(task, list), this.#change(earlier)));
  }

  totalChange(letters, earlier) {
    return this.#using(() => (this.#addUp(letters), this.#change(earlier)));
  }

  scoreBatch(task, lists) {
    const { text, stringStarts, listStarts, onsets, transcript } = Array.isArray(lists) ? pack(lists) : lists;
    return this.#using((heap, c) => {
      const n = listStarts.length - 1, nStrings = stringStarts.length - 1;
      heap.check(onsets && onsets.length !== nStrings ? PF_BAD_ARGUMENT : 0);
      const width = this.scoreNames(task).length, out = heap.take(8 * n * width), found = heap.take(4 * n);
      const [status, done] = heap.call(
        c.pf_score_lists, this.#work, this.#find(task), transcript ? PF_TRANSCRIPT : PF_RESPONSES,
        heap.put(Uint8Array, text), text.length, heap.put(Int32Array, stringStarts),
        onsets ? heap.put(Float64Array, onsets) : 0, nStrings, heap.put(Int32Array, listStarts), n,
        out, n * width, found);
      this.#check(status, `list ${done}: `);
      const scores = heap.view(Float64Array, out, n * width).slice();
      const rows = Array.from({ length: n }, (_, k) => scores.subarray(k * width, (k + 1) * width));
      const cautions = Array.from(heap.view(Int32Array, found, n), (bits) => this.#cautions(bits));
      return Object.defineProperty(rows, "cautions", { value: cautions });
    });
  }

  predict(visits, { explain = false } = {}) {
    return this.#using((heap, c) => {
      const features = explain ? this.#features : [], first = PF_TASK_RISKS + this.tasks.length;
      const out = heap.take(8 * (first + features.length));
      const person = heap.create(c.pf_person_create, this.#model, visits.length);
      let cautions;
      const check = (status) => {
        if (status) throw new FluencyError(status, heap.string(c.pf_person_message(person, status)), cautions);
      };
      try {
        visits.forEach((visit, i) => {
          if (i) check(c.pf_person_next_visit(person));
          this.#fill(person, visit, check);
        });
        const status = c.pf_predict(person, out, first + features.length);
        cautions = this.#cautions(c.pf_person_cautions(person));
        check(status);
      } finally {
        c.pf_person_destroy(person);
      }
      const result = heap.view(Float64Array, out, first);
      return {
        risk: result[PF_RISK],
        decision: heap.string(c.pf_decision_name(result[PF_DECISION])),
        cautions,
        taskRisks: this.#named(this.tasks, out + 8 * PF_TASK_RISKS),
        contributions: this.#named(features, out + 8 * first),
      };
    });
  }

  #fill(person, { lists = {}, covariates = {} }, check) {
    const heap = this.#heap, { c } = heap;
    for (const [task, list] of Object.entries(lists)) {
      this.#enter(task, list);
      check(c.pf_person_set_list(person, this.#work));
    }
    for (const [name, value] of Object.entries(covariates)) {
      check(typeof value === "number"
        ? c.pf_person_set_number(person, heap.putString(name), value)
        : c.pf_person_set_level(person, heap.putString(name), heap.putString(value ?? "")));
    }
  }

  #run(task, list) {
    const heap = this.#heap, text = this.#enter(task, list), width = this.scoreNames(task).length;
    const scores = heap.take(8 * width);
    this.#check(heap.c.pf_list_score(this.#work, scores, width));
    return { text, scores };
  }

  #addUp(letters) {
    const heap = this.#heap, { c } = heap;
    let width = 0;
    this.#check(c.pf_total_begin(this.#work));
    for (const [task, list] of Object.entries(letters)) {
      this.#enter(task, list);
      this.#check(c.pf_total_add(this.#work));
      width = this.scoreNames(task).length;
    }
    const scores = heap.take(8 * width + 8);
    this.#check(c.pf_total_score(this.#work, scores, width));
    return scores;
  }

  // These three speak of the list or total that was scored last.

  #scores(task, pointer) {
    const scores = this.#named(this.scoreNames(task), pointer);
    const cautions = this.#cautions(this.#heap.c.pf_list_cautions(this.#work));
    return Object.defineProperties(scores, { cautions: { value: cautions }, toJSON: { value: () => ({ ...scores, cautions }) } });
  }

  #standing({ age, sex, education, duration }) {
    const out = this.#heap.take(16), code = SEXES[String(sex ?? "unknown").toLowerCase()] ?? -1;
    this.#check(this.#heap.c.pf_list_norms(this.#work, age ?? NaN, code, education ?? NaN, duration ?? NaN, out, out + 8));
    return this.#named(["zScore", "percentile"], out);
  }

  #change({ firstCount, nEarlier = 1, days }) {
    const out = this.#heap.take(16);
    this.#check(this.#heap.c.pf_list_change(this.#work, firstCount ?? NaN, nEarlier, days ?? NaN, out, out + 8));
    return this.#named(["changeZ", "reliableDecline"], out);
  }

  /** Puts a list in the workspace, and returns its text. */
  #enter(task, list) {
    const heap = this.#heap, { c } = heap, work = this.#work;
    const { verdicts, rulings = [], valid, ...plain } = spelledOut(list);
    const { text, stringStarts: starts, onsets, transcript } = pack([plain]);
    const pointer = heap.put(Uint8Array, text);
    this.#check(c.pf_list_begin(work, this.#find(task), transcript ? PF_TRANSCRIPT : PF_RESPONSES));
    onsets.forEach((onset, i) =>
      this.#check(c.pf_list_add(work, pointer + starts[i], starts[i + 1] - starts[i], onset)));
    verdicts?.forEach((verdict, i) =>
      verdict && this.#check(c.pf_list_override(work, i, VERDICTS[verdict] ?? -1)));
    for (const { string, offset, size, response, verdict } of rulings) {
      const start = starts[string] + offset;
      if (response && decoder.decode(text.subarray(start, start + size)) !== response)
        throw new FluencyError(PF_BAD_ARGUMENT, `"${response}" is no longer where it was ruled on. Drop that ruling.`);
      this.#check(c.pf_span_override(work, start, start + size, VERDICTS[verdict] ?? -1));
    }
    this.#check(c.pf_list_set_valid(work, valid ?? true));
    return text;
  }

  #check(status, place = "") {
    if (status) throw new FluencyError(status, place + this.#heap.string(this.#heap.c.pf_workspace_message(this.#work, status)));
  }

  #using(action) {
    if (!this.#model) throw new Error("The model is closed.");
    return this.#heap.scope(() => action(this.#heap, this.#heap.c));
  }

  #find(task) {
    if (!this.tasks.includes(task)) this.#check(this.#heap.c.pf_list_begin(this.#work, -1, PF_RESPONSES), `${task}: `);
    return this.tasks.indexOf(task);
  }

  #cautions(bits) {
    return bits ? this.#strings((i) => this.#heap.c.pf_caution(bits, i)) : NO_CAUTIONS;
  }

  #strings(pointerAt) {
    const strings = [];
    for (let pointer; (pointer = pointerAt(strings.length)); ) strings.push(this.#heap.string(pointer));
    return Object.freeze(strings);
  }

  #names(kind, owner = 0) {
    return this.#using((_, c) => this.#strings((i) => c.pf_name(this.#model, kind, owner, i)));
  }

  #named(names, pointer) {
    const values = this.#heap.view(Float64Array, pointer, names.length);
    return Object.fromEntries(names.map((name, i) => [name, values[i]]));
  }
}
