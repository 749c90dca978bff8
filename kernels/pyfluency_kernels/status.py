"""Status codes. Their numbers and names are part of the C API and never change."""

OK = 0
NULL_POINTER = 1
SHORT_BUFFER = 2
BAD_ARGUMENT = 3
OUT_OF_MEMORY = 4
CANNOT_READ = 5
NOT_A_MODEL = 10
MODEL_TRUNCATED = 11
MODEL_TOO_OLD = 12
MODEL_TOO_NEW = 13
MODEL_CHECKSUM = 14
MODEL_MALFORMED = 15
UNKNOWN_TASK = 20
RESPONSE_TOO_LONG = 21
LIST_TOO_LONG = 22
ONSETS_BACKWARDS = 23  # No call gives this.
LIST_TOO_VARIED = 24
UNKNOWN_SPEAKER = 25
NO_PREDICTOR = 30
UNREADABLE_LIST = 31
NO_LIST = 32
BAD_COVARIATE = 33
DOUBTFUL_TEST = 34

MAX_RESPONSE_BYTES = 10_000
MAX_LIST_BYTES = 100_000
MAX_RESPONSES = 2_000
MAX_TOKENS = 5 * MAX_RESPONSES

MESSAGES = {
    OK: "no error",
    NULL_POINTER: "a required pointer is null",
    SHORT_BUFFER: "a buffer is too small for the result",
    BAD_ARGUMENT: "an index, count or offset is out of range",
    OUT_OF_MEMORY: "memory could not be allocated",
    CANNOT_READ: "the file could not be read",
    NOT_A_MODEL: "this is not a pyfluency model file",
    MODEL_TRUNCATED: "the model file is truncated or has extra bytes",
    MODEL_TOO_OLD: "the model file's format is too old for this version of pyfluency",
    MODEL_TOO_NEW: "the model file's format is too new for this version of pyfluency",
    MODEL_CHECKSUM: "the model file was altered or damaged: its checksum does not match",
    MODEL_MALFORMED: "the model file's contents are inconsistent",
    UNKNOWN_TASK: "the task is not in this model",
    RESPONSE_TOO_LONG: f"a response or transcript is over {MAX_RESPONSE_BYTES:,} bytes",
    LIST_TOO_LONG: (
        f"a list is over {MAX_RESPONSES:,} responses, {MAX_TOKENS:,} words"
        f" or {MAX_LIST_BYTES:,} bytes"
    ),
    ONSETS_BACKWARDS: "an onset is negative or earlier than the one before it",
    LIST_TOO_VARIED: "the responses of a list share over 64 subcategories",
    UNKNOWN_SPEAKER: "the speakers' labels do not say which is the participant",
    NO_PREDICTOR: "the model scores lists but was not trained to predict",
    UNREADABLE_LIST: "too much of the list is outside the lexicon: another language or task",
    NO_LIST: "the visit has no list of any task that the model uses",
    BAD_COVARIATE: "a covariate is missing, impossible, or unlike those that the model knows",
    DOUBTFUL_TEST: "the test is incomplete, not valid, or not of the length that the model knows",
}
