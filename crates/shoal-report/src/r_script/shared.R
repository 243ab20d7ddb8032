lacking <- packages[!vapply(packages, requireNamespace, TRUE, quietly = TRUE)]
if (length(lacking) > 0) {
  stop("Some packages are missing. In R, run: install.packages(", deparse(lacking), ")", call. = FALSE)
}
# With these contrasts, the intercept is the mean of the levels, and their effects sum to 0.
options(contrasts = c("contr.sum", "contr.poly"), width = 110)
set.seed(1)

# A name can hold characters that a terminal would obey.
say <- function(...) cat(gsub("[\001-\011\013-\037\177]", "?", paste0(..., collapse = "")), "\n", sep = "")
distinct <- function(values) length(unique(values))
panels_of <- function(data) strsplit(data$options, "|", fixed = TRUE)
p_text <- function(p) sprintf("%.3g", p)

# The levels in the report's order.
as_level <- function(names, block) factor(names, union(intersect(block$levels, names), names))

# A random term needs several groups, and more than one row in some of them.
can_vary <- function(...) {
  groups <- paste(..., sep = "\n")
  distinct(groups) > 1 && anyDuplicated(groups) > 0
}

clips_in <- function(data) distinct(data$clip[data$clip != ""])

degrees_of_freedom <- function(data, spent_on_clips = 1) {
  of_clips <- if (clips_in(data) > 1) clips_in(data) - spent_on_clips
  max(1, min(distinct(data$participant) - distinct(data$group), of_clips))
}

# Prints what R says of a fit, and goes on.
noting <- function(fit) {
  note <- function(restart) function(said) {
    say("Note from R: ", trimws(conditionMessage(said)))
    invokeRestart(restart)
  }
  withCallingHandlers(fit, warning = note("muffleWarning"), message = note("muffleMessage"))
}

formula_of <- function(response, terms) {
  formula <- reformulate(if (length(terms) > 0) terms else "1", response)
  say("\nModel: ", paste(trimws(deparse(formula, width.cutoff = 500)), collapse = " "))
  formula
}

is_mixed <- function(terms) any(grepl("|", terms, fixed = TRUE))

fit_binomial <- function(response, terms, data, link = "logit") {
  formula <- formula_of(response, terms)
  if (!is_mixed(terms)) return(noting(glm(formula, binomial(link), data)))
  noting(lme4::glmer(formula, data, binomial(link), control = lme4::glmerControl(optimizer = "bobyqa")))
}

variances <- function(model) {
  if (!inherits(model, "merMod")) return(numeric(0))
  vapply(lme4::VarCorr(model), function(term) term[1, 1], 0)
}

show_spread <- function(model) {
  if (inherits(model, "merMod")) print(lme4::VarCorr(model))
}

fixed_effects <- function(model) {
  all <- if (inherits(model, "merMod")) lme4::fixef(model) else coef(model)
  all[!is.na(all)]
}

covariance <- function(model) {
  kept <- names(fixed_effects(model))
  as.matrix(noting(vcov(model)))[kept, kept, drop = FALSE]
}

# A row of weights on the fixed effects for each level, which gives its effect or else its mean.
level_weights <- function(model, levels, as_means = FALSE) {
  effects <- names(fixed_effects(model))
  weights <- matrix(0, length(levels), length(effects), dimnames = list(levels, effects))
  own <- grepl("^level[0-9]*$", effects)
  if (sum(own) != length(levels) - 1) stop("some levels were never compared with the others")
  if (any(own)) weights[, own] <- contr.sum(length(levels))
  if (as_means) weights[, "(Intercept)"] <- 1
  weights
}

# `df` gives the degrees of freedom of some rows of weights.
estimates <- function(model, weights, df) {
  estimate <- drop(weights %*% fixed_effects(model))
  se <- sqrt(diag(weights %*% covariance(model) %*% t(weights)))
  df <- vapply(seq_len(nrow(weights)), function(row) df(weights[row, , drop = FALSE]), 0)
  half <- qt(1 - alpha / 2, df) * se
  data.frame(estimate, se, low = estimate - half, high = estimate + half, df,
             p = 2 * pt(-abs(estimate / se), df), row.names = rownames(weights))
}

show <- function(title, table, decimals = 4) {
  say("\n", title)
  shown <- round(table, decimals)
  if ("p" %in% names(table)) shown$p <- p_text(table$p)
  print(shown)
  if (any(table[["se"]] > 30)) {
    say("A huge standard error means that some level always or never won. Go by the report there.")
  }
}

# Wald's F test that all these rows of weights give 0.
test <- function(title, model, weights, df) {
  estimate <- weights %*% fixed_effects(model)
  f <- drop(t(estimate) %*% solve(weights %*% covariance(model) %*% t(weights), estimate)) / nrow(weights)
  p <- pf(f, nrow(weights), df(weights), lower.tail = FALSE)
  say(title, ": F(", nrow(weights), ", ", round(df(weights), 2), ") = ", round(f, 4), ", p = ", p_text(p))
}

# Sets each level against the plan's, or else against the first.
compare_levels <- function(model, levels, df, unit) {
  if (length(levels) < 2) return(invisible())
  weights <- level_weights(model, levels)
  base <- c(which(levels %in% against), 1)[1]
  differences <- sweep(weights[-base, , drop = FALSE], 2, weights[base, ])
  show(paste0("Each level less ", levels[base], ", in ", unit), estimates(model, differences, df))
  test("Any difference between the levels", model, differences, df)
}

# `fit` takes further terms. A likelihood-ratio test sets the model with those beside the one without.
compare_groups <- function(data, model, fit, terms) {
  if (distinct(data$group) < 2) return(invisible())
  without <- logLik(model, REML = FALSE)
  with <- logLik(fit(terms), REML = FALSE)
  chi <- 2 * as.numeric(with - without)
  df <- attr(with, "df") - attr(without, "df")
  say("Any difference between the groups: chi-square(", df, ") = ", round(chi, 4),
      ", p = ", p_text(pchisq(chi, df, lower.tail = FALSE)))
}

# A block that cannot be fitted does not stop the others.
analyse <- function(block) {
  data <- votes[votes$block == block$id, ]
  say("\n==== ", block$id, ": ", nrow(data), " votes from ", distinct(data$participant),
      " participants", if (clips_in(data) > 1) paste(", with", clips_in(data), "clips"))
  if (nrow(data) != block$votes) say("This is not the ", block$votes, " votes that Shoal had when it wrote this script.")
  if (clips_in(data) == 1) say("With one clip, the result is about that clip alone.")
  tryCatch({
    if (distinct(data$participant) < 2) stop("it needs at least two participants")
    block$fit(data, block)
    TRUE
  }, error = function(error) {
    say("This block could not be fitted: ", conditionMessage(error))
    FALSE
  })
}
