\name{fluency_scores}
\alias{fluency_scores}
\alias{fluency_words}
\alias{fluency_norms}
\alias{fluency_totals}
\alias{fluency_risks}
\title{Scores, Words, Norms, Totals and Risks}
\description{
Each takes a data frame with a row for each response, and returns a data frame. For research use.
}
\usage{
fluency_scores(model, words, measures = "all", ...)
fluency_words(model, words, ...)
fluency_norms(model, words, ...)
fluency_totals(model, words, norms = FALSE, participant = "participant", visit = "visit", ...)
fluency_risks(model, words, explain = FALSE, participant = "participant", visit = "visit", ...)
}
\arguments{
\item{model}{From \code{\link{fluency_model}}.}
\item{words}{A data frame. Its columns, in any letter case, are \code{participant}, \code{visit} and
\code{response}, and where there are any: \code{task}; \code{position}, without which the rows are
in spoken order; \code{onset}, in seconds; \code{ruling}; \code{not_valid}; \code{duration}; the model's covariates;
and for norms \code{age}, \code{sex} and \code{education}. A list of blanks or \code{NA} was not
given. The single response \code{"[]"} says that nothing was named.}
\item{measures}{Groups among \code{model$groups}, or \code{"all"}.}
\item{norms}{Whether to add the z-score and percentile of each total. Totals take only the rows of
letter tasks.}
\item{explain}{Whether to add each feature's contribution in log-odds.}
\item{participant, visit}{Other names for these columns. Give \code{visit = NULL} if each person has
one visit. For a model that reads history, visits are numbers, dates or an ordered factor.}
\item{...}{\code{participant}, \code{visit}, \code{response} and \code{onset}: other names for these
columns. \code{task}: the task of all rows. \code{duration}: the tests' seconds, if not the usual.
\code{transcript}: \code{TRUE} for running text, once or
for each row. \code{rulings}: rows of \code{fluency_words} with a column \code{ruling}, to rule on
single words of a transcript.}
}
\details{
A ruling is \code{"correct"}, \code{"repetition"}, \code{"intrusion"}, \code{"distinct"},
\code{"ignored"}, \code{"aside"} or \code{"no_aside"}.
}
\value{
A row for each list, or for each response (\code{fluency_words}) or visit (\code{fluency_totals},
\code{fluency_risks}).
An undefined value is \code{NA}. Read the column \code{cautions} with any number. A visit that gets
no risk has a \code{reason} and a \code{status} other than 0.
}
\examples{
\dontrun{
words <- data.frame(participant = "007", visit = 1, response = c("tiger", "Lions", "um", "cat"))
fluency_scores(fluency_model("animals.pfm"), words, "counts")
}
}
