\name{fluency_model}
\alias{fluency_model}
\alias{fluency_label}
\alias{print.fluency_model}
\title{Open a Model File}
\description{
\code{fluency_model} validates and opens a file that \code{pyfluency export} or \code{pyfluency train}
wrote. A model can be saved with \code{saveRDS} and sent to workers.

\code{fluency_label} gives what a clinician reads for a measure or a caution, or \code{NA}.
}
\usage{
fluency_model(path)
fluency_label(names)
}
\arguments{
\item{path}{A \file{.pfm} file.}
\item{names}{Names of measures, or codes of cautions.}
}
\value{
A list with the model's \code{tasks}, \code{covariates}, their \code{levels}, the \code{groups} of
measures, each task's \code{scores}, \code{score_groups} and \code{languages}, its \code{features},
whether it \code{reads_history}, its \code{card} as JSON, and the \code{notices} of its lexicons.

A refused call raises an error of class \code{fluency_error}, with the library's \code{status}.
}
\examples{
fluency_label(c("n_correct", "not_given"))
}
