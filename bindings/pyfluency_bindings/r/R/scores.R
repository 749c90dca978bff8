# Data frames of scores, totals, words and norms.

PF_WORD_STRING = 0L; PF_WORD_START = 1L; PF_WORD_END = 2L; PF_WORD_ONSET = 3L; PF_WORD_SWITCH = 4L
PF_WORD_DROP_SWITCH = 5L; PF_WORD_DELTA_SWITCH = 6L; PF_WORD_SLOPE_SWITCH = 7L
PF_WORD_CLUSTER_START = 8L; PF_WORD_OFFSET = 10L
PF_WORD_ENTRY = 100L; PF_WORD_STATUS = 101L; PF_WORD_REASON = 102L; PF_WORD_SUGGESTION = 103L
PF_WORD_LANGUAGE = 104L
PF_MALE = 0L; PF_FEMALE = 1L; PF_SEX_UNKNOWN = 2L

scored <- function(model, lists, measures, wanted, people = NULL, keys = lists$keys, visits = NULL) {
  places <- as.integer(unlist(lapply(model$scores, match, x = wanted))) - 1L
  found <- .Call(C_scores, model$pointer, lists, paste(measures, collapse = ","), matrix(places, length(wanted)), people, visits)
  found <- checked(found, keys)
  names(found) <- c("cautions", wanted, if (!is.null(people)) c("z_score", "percentile"))
  lacking <- is.na(found$z_score) & !is.na(found$n_correct)
  found$cautions[lacking] <- sub("^NA;", "", paste0(found$cautions[lacking], ";outside_norms"))
  list2DF(c(keys, found))
}

fluency_scores <- function(model, words, measures = "all", ...) {
  lists <- lists_of(model, words, ...)
  groups <- tolower(trimws(unlist(strsplit(measures, ","))))
  scores <- unlist(model$scores, use.names = FALSE)
  chosen <- "all" %in% groups | unlist(model$score_groups) %in% groups | scores == "unreadable"
  scored(model, lists, groups, unique(scores[chosen]))
}

# Each group's age, then each one's sex, then each one's education.
people_of <- function(words, groups) {
  fact <- function(name) one_each(required(words, name), groups, name)
  sexes <- c(m = PF_MALE, male = PF_MALE, f = PF_FEMALE, female = PF_FEMALE, false = PF_FEMALE, unknown = PF_SEX_UNKNOWN)
  given <- tolower(fact("sex")) # read.csv makes FALSE of a column that has only F.
  sex <- sexes[replace(given, is.na(given), "unknown")]
  if (anyNA(sex)) refuse('The sex "', given[is.na(sex)][1], '" is not known. Use F, M or NA.')
  c(as_numbers(fact("age"), "age"), sex, as_numbers(fact("education"), "education"))
}

fluency_norms <- function(model, words, ...) {
  lists <- lists_of(model, words, ...)
  scored(model, lists, "counts", "n_correct", people_of(words, lists))
}

fluency_totals <- function(model, words, norms = FALSE, participant = "participant", visit = "visit", ...) {
  visits <- grouped(visit_keys(words, participant, visit), nrow(words))
  lists <- lists_of(model, words, participant = participant, visit = visit, ...)
  counts <- unique(unlist(model$scores)[unlist(model$score_groups) == "counts"])
  plan <- lists_by_visit(lists, visits, seq_along(visits$sizes))
  scored(model, lists, "counts", counts, if (norms) people_of(words, visits), visits$keys, plan)
}

fluency_words <- function(model, words, ...) {
  lists <- lists_of(model, words, ...)
  texts <- c(word = PF_WORD_ENTRY, status = PF_WORD_STATUS, reason = PF_WORD_REASON, suggestion = PF_WORD_SUGGESTION,
             language = PF_WORD_LANGUAGE)
  numbers <- c(
    onset = PF_WORD_ONSET, switch = PF_WORD_SWITCH, drop_switch = PF_WORD_DROP_SWITCH,
    delta_switch = PF_WORD_DELTA_SWITCH, slope_switch = PF_WORD_SLOPE_SWITCH,
    cluster_start = PF_WORD_CLUSTER_START, row = PF_WORD_STRING, offset = PF_WORD_OFFSET,
    start = PF_WORD_START, size = PF_WORD_END
  )
  found <- checked(.Call(C_words, model$pointer, lists, texts, numbers), lists$keys)
  names(found) <- c("response", "subcategories", "cautions", names(texts), "list", names(numbers))
  found$position <- seq_along(found$list) - match(found$list, found$list) + 1L
  found$cluster_start <- found$cluster_start + 1
  found$size <- found$size - found$start
  found$row <- in_order(seq_len(nrow(words)), lists)[lists$starts[found$list] + found$row + 1]
  shown <- c("position", "response", names(texts), "subcategories", setdiff(names(numbers), "start"), "cautions")
  list2DF(c(lapply(lists$keys, `[`, found$list), found[shown]))
}
