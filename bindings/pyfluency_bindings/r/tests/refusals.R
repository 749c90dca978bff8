library(pyfluency)

path <- tempfile()
writeLines("not a model at all", path)
refusal <- tryCatch(fluency_model(path), fluency_error = identity)
stopifnot(refusal$status == 10, grepl("not a pyfluency model", conditionMessage(refusal)))
stopifnot(fluency_label("n_correct") == "Correct words", is.na(fluency_label("no such name")))
