# A data frame of words, laid out as src/glue.c reads it.

VERDICTS <- c(correct = 1L, repetition = 2L, intrusion = 3L, distinct = 5L, ignored = 6L, ignore = 6L, aside = 7L, no_aside = 8L)

verdicts_of <- function(rulings) {
  rulings <- tolower(tidy(as.character(rulings)))
  unknown <- setdiff(rulings, c(NA, names(VERDICTS)))
  if (length(unknown)) refuse('"', unknown[1], '" is not a ruling. Use one of: ', listed(names(VERDICTS)), ".")
  replace(unname(VERDICTS[rulings]), is.na(rulings), 0L)
}

# Without its visit column a person's lists would run together, so its absence must be stated.
visit_keys <- function(words, participant, visit) {
  if (!is.data.frame(words)) refuse("Give a data frame with a row for each word.")
  keys <- list(participant = required(words, participant, "Name the IDs' column with participant =. "))
  ids <- if (!is.numeric(keys$participant)) unique(tidy(as.character(keys$participant[.Call(C_runs, unname(keys))])))
  twin <- anyDuplicated(tolower(ids[validEnc(as.character(ids))]))
  if (twin) refuse('The ID "', ids[twin], '" differs from another only in letter case. Write each in one way.')
  if (is.null(visit)) return(keys)
  c(keys, list(visit = required(words, visit, "Name it with visit =, or give visit = NULL if each person has one visit. ")))
}

task_numbers <- function(model, tasks) {
  labels <- unique(tasks)
  at <- match(labels, model$tasks)
  at[is.na(at)] <- match(gsub(" ", "_", tolower(labels[is.na(at)])), tolower(model$tasks))
  if (anyNA(at)) refuse('The task "', labels[is.na(at)][1], '" is not in this model. Use one of: ', listed(model$tasks), ".", status = PF_UNKNOWN_TASK)
  at[match(tasks, labels)]
}

lists_of <- function(model, words, task = NULL, participant = "participant", visit = "visit",
                     response = "response", onset = "onset", transcript = FALSE, rulings = NULL,
                     duration = NULL) {
  keys <- visit_keys(words, participant, visit)
  tasks <- column_of(words, "task", if (is.null(task)) "category")
  if (!is.null(tasks) && !is.null(task)) refuse("The words have a column task, so leave out task =. To score one task, give its rows.")
  if (is.null(tasks) && length(task <- if (is.null(task)) model$tasks else task) != 1)
    refuse("No one task is named. Give a column task, or task = one of: ", listed(model$tasks), ".")
  if (!is.null(tasks)) {
    heads <- .Call(C_runs, list(tasks))
    keys$task <- rep(task_numbers(model, tidy(as.character(tasks[heads]))), diff(c(heads, nrow(words) + 1L)))
  }
  groups <- grouped(keys, nrow(words))
  tasks <- if (is.null(tasks)) rep(task_numbers(model, task), length(groups$sizes)) else groups$keys$task
  groups$keys$task <- model$tasks[tasks]
  groups <- by_position(groups, column_of(words, "position", "order"))

  onsets <- if (missing(onset)) column_of(words, onset) else if (!is.null(onset)) required(words, onset)
  marks <- column_of(words, "not_valid")
  if (!is.logical(transcript) || anyNA(transcript) || !length(transcript) %in% c(1, nrow(words)))
    refuse("transcript must be TRUE or FALSE, once or for each row.")
  lists <- list(
    text = in_order(as_text(required(words, response, "Name the words' column with response =. ")), groups),
    onsets = if (!is.null(onsets)) in_order(as_numbers(onsets, onset), groups),
    verdicts = if (!is.null(column_of(words, "ruling"))) in_order(verdicts_of(column_of(words, "ruling")), groups),
    durations = if (!is.null(duration)) rep_len(as.numeric(duration), length(tasks))
      else if (!is.null(column_of(words, "duration"))) as_numbers(one_each(column_of(words, "duration"), groups, "duration"), "duration"),
    letter_n = match("letter_n", model$tasks, 0L) - 1L,
    starts = c(0L, cumsum(groups$sizes)),
    tasks = tasks - 1L,
    transcript = if (length(transcript) == 1) rep(transcript, length(tasks)) else one_each(transcript, groups, "transcript"),
    valid = if (is.null(marks)) rep(TRUE, length(tasks)) else !seq_along(tasks) %in% owners_of(groups)[in_order(is_marked(marks), groups)]
  )
  c(groups, lists, if (!is.null(rulings)) spans_of(rulings, groups, lists$text, nrow(words)))
}

# The lists in the order of their visits' `places`, and where each visit's first is among them.
lists_by_visit <- function(lists, visits, places) {
  rows <- seq_len(sum(visits$sizes))
  place_of_row <- replace(rows, in_order(rows, visits), places[owners_of(visits)])
  owners <- place_of_row[in_order(rows, lists)[lists$starts[-1]]]
  list(order = order(owners) - 1L, first = c(0L, cumsum(tabulate(owners, length(places)))))
}

is_marked <- function(marks) !tolower(tidy(as.character(marks))) %in% c(NA, @BLANKS@, "0", "0.0", "false", "f", "no", "n", "none")

by_position <- function(groups, positions) {
  if (is.null(positions)) return(groups)
  positions <- in_order(as_numbers(positions, "position"), groups)
  owners <- owners_of(groups)
  sorted <- order(owners, positions)
  steps <- diff(positions[sorted])
  tied <- owners[-1][diff(owners) == 0 & (is.na(steps) | steps == 0)]
  if (length(tied)) refuse(place(groups$keys, tied[1]), "a position is missing or comes twice. Mend it, or drop that column.")
  groups$rows <- in_order(seq_along(owners), groups)[sorted]
  groups
}

# Rulings on single words: rows of fluency_words(), with a column ruling.
spans_of <- function(rulings, groups, text, n) {
  verdicts <- verdicts_of(required(rulings, "ruling"))
  spans <- lapply(c("row", "offset", "size"), function(name) as.integer(required(rulings, name))[verdicts > 0])
  spans[[1]] <- match(spans[[1]], in_order(seq_len(n), groups))
  if (anyNA(unlist(spans))) refuse("A ruling is on no row of these words. Make rulings from fluency_words() of the same data frame.")
  owners <- owners_of(groups)[spans[[1]]]
  for (name in intersect(names(groups$keys), names(rulings)))
    if (any(as.character(rulings[[name]])[verdicts > 0] != as.character(groups$keys[[name]])[owners]))
      refuse("A ruling's row is now another ", name, "'s. Make rulings from fluency_words() of the same data frame.")
  said <- column_of(rulings, "response")[verdicts > 0]
  for (i in seq_along(said)) {
    own <- charToRaw(if (Encoding(own <- text[spans[[1]][i]]) == "latin1") enc2utf8(own) else own)
    at <- seq_len(max(0, min(spans[[3]][i], length(own) - spans[[2]][i])))
    if (!length(at) || !identical(own[spans[[2]][i] + at], charToRaw(as.character(said[i]))[at]))
      refuse('"', said[i], '" is no longer where it was ruled on. Make rulings from fluency_words() of the same data frame.')
  }
  sorted <- order(spans[[1]])
  list(
    spans = rbind(spans[[1]] - 1L, spans[[2]], spans[[3]], verdicts[verdicts > 0])[, sorted],
    span_starts = c(0L, cumsum(tabulate(owners, length(groups$sizes))))
  )
}
