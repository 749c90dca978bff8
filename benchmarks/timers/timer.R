# Run by ../hosts.py, in a folder of its making: timer.R score|predict MEASURES
# Unlike the other hosts, R is timed from a data frame of words to a data frame of results.
library(pyfluency)

arguments <- commandArgs(TRUE)
sizes <- function(name) diff(readBin(name, "integer", file.size(name) / 4))
text <- file("text", "rb")
lists <- rep(seq_along(sizes("lists")), sizes("lists"))
words <- data.frame(
  participant = paste0("p", lists %/% 4), visit = lists %% 4,
  response = readChar(text, sizes("strings"), useBytes = TRUE)
)
close(text)
model <- fluency_model("model.pfm")
action <- if (arguments[1] == "score") function() fluency_scores(model, words, arguments[2]) else function() fluency_risks(model, words)

now <- function() sum(proc.time()[1:2])
cat(min(replicate(3, {
  start <- now()
  calls <- 0
  while (now() - start < 0.15) {
    action()
    calls <- calls + 1
  }
  (now() - start) / calls
})), "\n")
if (file.exists("/proc/self/status")) writeLines(readLines("/proc/self/status"))
