# Answers the requests of ../protocol.py, each as a data frame of words.
library(pyfluency)

input <- scan(file("stdin"), "", quiet = TRUE)
at <- 0
token <- function() input[at <<- at + 1]
number <- function() as.numeric(token())
repeated <- function(read) lapply(seq_len(number()), function(i) read())
RULINGS <- c(NA, "correct", "repetition", "intrusion", NA, "distinct", "ignored", "aside", "no_aside")

text <- function() {
  hex <- substring(token(), 2)
  pairs <- 2 * seq_len(nchar(hex) / 2)
  bytes <- if (nzchar(hex)) strtoi(substring(hex, pairs - 1, pairs), 16L) else integer()
  rawToChar(as.raw(pmax(bytes, 1L))) # R's strings cannot hold a zero byte, so it is another control.
}

read_list <- function() {
  facts <- list(task = text(), transcript = number() == 1, not_valid = number() == 0)
  rows <- repeated(function() list(text(), number(), RULINGS[number() + 1]))
  if (!length(rows)) rows <- list(list("[]", NA, NA))
  columns <- lapply(c(response = 1, onset = 2, ruling = 3), function(i) unlist(lapply(rows, `[[`, i)))
  spans <- repeated(function() data.frame(row = number() + 1, offset = number(), size = number(), ruling = RULINGS[number() + 1]))
  structure(list2DF(c(lapply(c(participant = "p", visit = 1, facts), rep, length(rows)), columns)), rulings = do.call(rbind, spans))
}

stacked <- function(frames) list2DF(do.call(Map, c(list(c), frames)))
blank <- function(text) replace(text, is.na(text), "")
flat <- function(frame) do.call(c, .mapply(list, unname(frame), NULL))

scores_of <- function(words, ...) {
  found <- fluency_scores(model, words, transcript = words$transcript, ...)
  flat(c(found[model$scores[[words$task[1]]]], list(blank(found$cautions))))
}

read_visit <- function() {
  lists <- repeated(read_list)
  covariates <- do.call(c, repeated(function() {
    name <- text()
    structure(list(if (number()) text() else number()), names = name)
  }))
  if (!length(covariates)) covariates <- sapply(model$covariates, function(name) NA, simplify = FALSE)
  nothing <- data.frame(participant = "p", visit = 1, task = c(model$tasks, "")[1], transcript = FALSE, response = NA)
  words <- if (length(lists)) stacked(lists) else nothing
  words[names(covariates)] <- covariates
  words
}

predict <- function(explain) {
  visits <- repeated(read_visit)
  # Last to first, since the package must put them in order.
  words <- stacked(rev(Map(function(visit, i) replace(visit, "visit", i), visits, seq_along(visits))))
  found <- fluency_risks(model, words, explain, transcript = words$transcript)[1, ]
  if (found$status) stop(errorCondition("", status = found$status, class = "fluency_error"))
  vote <- match(found$decision, c("negative", "positive", "uncertain")) - 1
  c(list(found$risk, vote, blank(found$cautions)), found[grep("^(risk|contribution)_", names(found))])
}

requests <- list(
  open = function() {
    model <<- unserialize(serialize(fluency_model(text()), NULL))
    list()
  },
  score = function() {
    words <- read_list()
    trail <- fluency_words(model, words, transcript = words$transcript, rulings = attr(words, "rulings"))
    trail <- transform(trail, subcategories = blank(subcategories), cluster_start = cluster_start - 1)
    fields <- c("word", "status", "reason", "suggestion", "language", "subcategories", "onset", grep("switch|cluster", names(trail), value = TRUE))
    c(scores_of(words, rulings = attr(words, "rulings")), flat(trail[fields]))
  },
  norms = function() {
    words <- cbind(read_list(), age = number(), sex = c("M", "F", NA)[number() + 1], education = number())
    as.list(fluency_norms(model, words, duration = number())[c("z_score", "percentile")])
  },
  total = function() {
    words <- cbind(stacked(repeated(read_list)), age = number(), sex = c("M", "F", NA)[number() + 1], education = number())
    as.list(fluency_totals(model, words, norms = TRUE)[c("n_correct", "n_repetitions", "z_score", "percentile")])
  },
  batch = function() {
    text()
    lists <- repeated(read_list)
    if (length(lists)) scores_of(stacked(Map(function(own, i) replace(own, "participant", i), lists, seq_along(lists))))
  },
  risk = function() predict(FALSE),
  predict = function() predict(TRUE)
)

show <- function(value) {
  if (!is.character(value)) return(if (is.na(value)) "nan" else sprintf("%.17g", value))
  if (is.na(value)) "-" else paste(c("x", as.character(charToRaw(value))), collapse = "")
}
while (at < length(input))
  writeLines(tryCatch(paste(c(0, vapply(requests[[token()]](), show, "")), collapse = " "), fluency_error = function(e) format(e$status)))
