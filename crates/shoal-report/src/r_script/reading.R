# Another file can be named after the script's own name.
if (!interactive() && length(commandArgs(TRUE)) > 0) votes_file <- commandArgs(TRUE)[1]
# In the C locale, R cannot translate a file's name, and must pass its bytes on as they are.
if (Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")) Encoding(votes_file) <- "unknown"
if (!file.exists(votes_file)) {
  stop("There is no file ", votes_file, " in ", getwd(), ".\n", if_missing, call. = FALSE)
}
cat("Reading ", votes_file, "\n", sep = "")
rows <- read.csv(votes_file, colClasses = "character", na.strings = character(0),
                 encoding = "UTF-8", check.names = FALSE)
if (!all(c("participant", "options", "choice") %in% names(rows))) {
  stop(votes_file, " is no table of votes with commas between its cells.\n", if_missing, call. = FALSE)
}

# Shoal puts an apostrophe before text that a spreadsheet would take for a formula.
column <- function(name, otherwise = "") {
  if (name %in% names(rows)) sub("^'(?=[' ]*[-=+@])", "", rows[[name]], perl = TRUE) else otherwise
}
between <- rows[startsWith(names(rows), "between_")]
votes <- data.frame(
  participant = column("participant"),
  block = column("block", column("factor", "stimulus")),
  condition = column("condition"),
  group = if (ncol(between) > 0) do.call(paste, unname(between)) else "",
  options = column("options"),
  choice = column("choice"),
  rating = column("rating"),
  preference = column("preference"),
  answer = column("answer"),
  real = column("real"),
  clip = column(clip_column)
)
votes$options <- ifelse(votes$rating == "", votes$options, votes$choice)
is_analysed <- tolower(column("analysed", "true")) == "true"
has_design <- length(designs) == 0 | column("design") %in% designs
votes <- votes[is_analysed & has_design, ]
