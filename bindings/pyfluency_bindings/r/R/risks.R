# A data frame of risks.

PF_TASK_RISKS = 2L

# Each visit's place in time. Labels would sort as text, with "10" before "2".
times_of <- function(visits) {
  labels <- visits$visit
  if (is.null(labels)) return(seq_along(visits$participant))
  times <- suppressWarnings(as.numeric(labels))
  several <- visits$participant %in% visits$participant[duplicated(visits$participant)]
  # Codes for an unknown visit or date.
  coded <- if (inherits(labels, c("Date", "POSIXt"))) !format(labels, "%Y") %in% 1901:2200 else times < 0 | times %in% c(88, 98, 99, 888, 998, 999, 9999)
  unsure <- which(several & (is.na(times) | coded | duplicated(combined(list(visits$participant, times)))))
  if (length(unsure))
    refuse(place(visits, unsure[1]), "this model reads earlier visits, and their order is not known. Give visits as numbers, dates or an ordered factor, with no codes such as -1 or 99.")
  times
}

fluency_risks <- function(model, words, explain = FALSE, participant = "participant", visit = "visit", ...) {
  visits <- grouped(visit_keys(words, participant, visit), nrow(words))
  lists <- if (length(model$tasks)) lists_of(model, words, participant = participant, visit = visit, ...) else list(text = character())
  if (!length(model$tasks) && any(is_marked(column_of(words, "not_valid"))))
    refuse("The column not_valid is read only beside word lists. Drop those rows.")
  covariates <- lapply(model$covariates, function(name) {
    values <- one_each(required(words, name, "The model needs it. ", status = PF_BAD_COVARIATE), visits, name)
    # read.csv makes FALSE of a column that has only F.
    if (is.logical(values) && any(c("F", "T") %in% toupper(model$levels[[name]]))) values <- substr(values, 1, 1)
    if (is.numeric(values) || is.logical(values) && !length(model$levels[[name]])) as.numeric(values) else as_text(values)
  })

  n <- length(visits$sizes)
  people <- match(visits$keys$participant, visits$keys$participant)
  sorted <- if (model$reads_history) order(people, times_of(visits$keys)) else seq_len(n)
  earlier <- if (model$reads_history) seq_len(n) - match(people[sorted], people[sorted]) else integer(n)
  plan <- c(lists_by_visit(lists, visits, order(sorted)), list(earlier = earlier))

  results <- c(sprintf("risk_%s", model$tasks), if (explain) sprintf("contribution_%s", model$features))
  found <- .Call(C_risks, model$pointer, lists, plan, lapply(covariates, `[`, sorted), PF_TASK_RISKS + length(results))
  found <- checked(found, lapply(visits$keys, `[`, sorted))
  names(found) <- c("decision", "cautions", "reason", "status", "risk", "vote", results)
  shown <- found[c("risk", "decision", "cautions", "reason", "status", results)]
  list2DF(c(visits$keys, lapply(shown, `[`, order(sorted))))
}
