# Finding a data frame's columns, and its rows that belong together.

spelling <- function(names) tolower(gsub("[ ._]", "", names, perl = TRUE, useBytes = TRUE))

# The column of this name or else of the `other`, in any letter case and punctuation; or NULL.
column_of <- function(words, name, other = NULL) {
  at <- if (name %in% names(words)) which(names(words) == name) else which(spelling(names(words)) == spelling(name))
  if (!length(at) && !is.null(other)) return(column_of(words, other))
  if (length(at) > 1) refuse("Several columns are named ", name, ". Keep one.")
  if (length(at) && !is.atomic(words[[at]])) refuse("The column ", name, " is a list. Give each word a row.")
  if (length(at)) words[[at]]
}

required <- function(words, name, ..., status = PF_BAD_ARGUMENT) {
  column <- column_of(words, name)
  if (is.null(column)) refuse("There is no column ", name, ". ", ..., "There are: ", listed(names(words)), ".", status = status)
  column
}

as_text <- function(column) {
  text <- as.character(column)
  if (l10n_info()[["Latin-1"]]) enc2utf8(text) else text
}

# Trimmed text, NA where it is blank. Numbers and dates stay as they are.
tidy <- function(values) {
  if (is.factor(values) && !is.ordered(values)) values <- as.character(values)
  if (!is.character(values)) return(values)
  padded <- which(startsWith(values, " ") | endsWith(values, " "))
  if (length(padded)) values[padded] <- trimws(values[padded])
  replace(values, !nzchar(values), NA)
}

as_numbers <- function(column, name) {
  if (inherits(column, "difftime")) return(as.numeric(column, units = "secs"))
  if (is.numeric(column)) return(as.numeric(column))
  text <- tidy(as.character(column))
  numbers <- suppressWarnings(as.numeric(text))
  wrong <- text[is.na(numbers) & !is.na(text)]
  if (length(wrong)) refuse('The column ', name, ' has "', wrong[1], '", which is no number. Mend it, or make it NA.')
  numbers
}

# Numbers each combination of values, in order of first appearance.
combined <- function(keys) {
  Reduce(function(ids, key) {
    both <- ids * (length(ids) + 1) + match(key, key)
    match(both, both)
  }, keys[-1], match(keys[[1]], keys[[1]]))
}

# Groups the rows by `keys`. Returns each group's keys and size and, if rows must move, their order.
grouped <- function(keys, n) {
  heads <- .Call(C_runs, unname(keys))
  keys <- lapply(keys, function(key) tidy(key[heads]))
  for (name in names(keys)) if (anyNA(keys[[name]]))
    refuse("Row ", heads[is.na(keys[[name]])][1], " has no ", name, ". Fill it in, or drop the row.")
  ids <- combined(keys)
  sizes <- diff(c(heads, n + 1L))
  first <- ids == seq_along(ids)
  if (all(first)) return(list(keys = keys, sizes = sizes))
  owners <- rep(cumsum(first)[ids], sizes)
  list(keys = lapply(keys, `[`, first), sizes = tabulate(owners), rows = order(owners))
}

in_order <- function(column, groups) if (is.null(groups$rows)) column else column[groups$rows]

owners_of <- function(groups) rep(seq_along(groups$sizes), groups$sizes)

# The one value that a column has in each group, or NA.
one_each <- function(column, groups, name) {
  values <- tidy(in_order(column, groups))
  known <- which(!is.na(values))
  owners <- owners_of(groups)[known]
  own <- values[known[match(seq_along(groups$sizes), owners)]]
  clash <- owners[values[known] != own[owners]]
  if (length(clash)) refuse(place(groups$keys, clash[1]), "the column ", name, " has several values. Give it one.")
  own
}
