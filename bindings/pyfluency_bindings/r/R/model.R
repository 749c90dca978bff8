# Opening a model, and the library's refusals as R conditions.

PF_TASKS = 0L; PF_SCORES = 1L; PF_COVARIATES = 3L; PF_LEVELS = 4L; PF_FEATURES = 5L
PF_GROUPS = 6L; PF_SCORE_GROUPS = 7L; PF_LANGUAGES = 8L
PF_BAD_ARGUMENT = 3L; PF_CANNOT_READ = 5L; PF_UNKNOWN_TASK = 20L; PF_BAD_COVARIATE = 33L

refuse <- function(..., status = PF_BAD_ARGUMENT) {
  stop(errorCondition(paste0(...), status = status, class = "fluency_error"))
}

listed <- function(names) paste(names, collapse = ", ")

# Names the list or visit in a row of `keys`.
place <- function(keys, row) {
  paste0(listed(paste(names(keys), vapply(keys, function(key) format(key[row], scientific = FALSE), ""))), ": ")
}

checked <- function(result, keys = NULL) {
  facts <- attr(result, "refusal")
  if (is.null(facts)) return(result)
  refuse(if (facts[2] > 0) place(keys, facts[2]), as.vector(result), ".", status = facts[1])
}

fluency_model <- function(path) {
  if (!file.exists(path) || dir.exists(path)) refuse(path, ": there is no such file.", status = PF_CANNOT_READ)
  pointer <- checked(.Call(C_open_model, readBin(path, "raw", file.size(path))))
  of <- function(kind, owner = 0L) .Call(C_names, pointer, kind, owner)
  each <- function(kind, owners) structure(lapply(seq_along(owners) - 1L, of, kind = kind), names = owners)
  tasks <- of(PF_TASKS)
  model <- list(
    tasks = tasks, covariates = of(PF_COVARIATES), levels = each(PF_LEVELS, of(PF_COVARIATES)),
    groups = of(PF_GROUPS), scores = each(PF_SCORES, tasks), score_groups = each(PF_SCORE_GROUPS, tasks),
    languages = each(PF_LANGUAGES, tasks), features = of(PF_FEATURES), pointer = pointer
  )
  structure(c(model, .Call(C_facts, pointer)), class = "fluency_model")
}

print.fluency_model <- function(x, ...) {
  cat("A pyfluency model that", if (length(x$features)) "predicts\n" else "only scores\n")
  for (name in c("tasks", "covariates")) if (length(x[[name]])) cat(name, ": ", listed(x[[name]]), "\n", sep = "")
  invisible(x)
}

fluency_label <- function(names) vapply(as.character(names), function(name) .Call(C_label, name), "")
