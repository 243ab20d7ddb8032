# Pairs: a Bradley-Terry model of whether the left one was picked. The intercept is the side's advantage.
fit_pair <- function(data, block) {
  sides <- do.call(rbind, panels_of(data))
  levels <- levels(as_level(c(sides), block))
  left_less_right <- function(coding) {
    coding[match(sides[, 1], levels), , drop = FALSE] - coding[match(sides[, 2], levels), , drop = FALSE]
  }
  data$left_picked <- data$choice == sides[, 1]
  data$level <- unname(left_less_right(contr.sum(length(levels))))
  # Each person and clip has slopes of its own along the linear, quadratic and higher trends of the levels.
  trends <- paste0("trend", seq_along(levels[-1]))
  data[trends] <- as.data.frame(left_less_right(contr.poly(length(levels))))
  slopes <- function(by) paste0("(0 + ", paste(trends, collapse = " + "), " || ", by, ")")
  # Trials that show no recording share no clip, so each stands for itself.
  data$clip_or_trial <- ifelse(data$clip == "", paste("\n", seq_len(nrow(data))), data$clip)
  # Where the levels always stood on the same sides, a side's advantage cannot be told from theirs.
  has_sides <- has_places && qr(cbind(1, data$level))$rank == length(levels)
  if (any(data$preference != "")) return(fit_grades(data, levels, trends, has_sides))
  terms <- c(
    if (!has_sides) "0",
    "level",
    if (can_vary(data$participant)) slopes("participant"),
    if (clips_in(data) > 1) slopes(if (all(data$clip != "")) "clip" else "clip_or_trial")
  )
  fit <- function(more = NULL) fit_binomial("left_picked", c(terms, more), data)
  model <- fit()
  show_spread(model)
  df <- function(weights) degrees_of_freedom(data)
  values <- estimates(model, level_weights(model, levels), df)
  won <- table(factor(data$choice, levels)) / table(factor(sides, levels))
  show("Bradley-Terry values, whose mean is 0, and the percent of its pairs that each level won",
       cbind(won = round(100 * c(won), 1), values[names(values) != "p"]))
  wins <- 100 * plogis(outer(values$estimate, values$estimate, "-"))
  dimnames(wins) <- list(levels, levels)
  show("Percent of their pairs in which the row's level beats the column's", as.data.frame(wins), decimals = 1)
  compare_levels(model, levels, df, "Bradley-Terry values")
  if (has_sides) {
    left <- rbind(left = as.numeric(names(fixed_effects(model)) == "(Intercept)"))
    show("The advantage of the left side, in log-odds", estimates(model, left, df))
  }
  compare_groups(data, model, fit, "level:group")
}

# Grades and ties: a cumulative logit model of how far the left one was preferred.
fit_grades <- function(data, levels, trends, has_sides) {
  steps <- ifelse(data$preference == "", 2 * data$left_picked - 1, -suppressWarnings(as.numeric(data$preference)))
  data$grade <- factor(steps, ordered = TRUE)
  # The cut points are the same for both sides only if every grade was given on both.
  threshold <- if (nlevels(data$grade) > 2 && setequal(steps, -steps)) if (has_sides) "symmetric" else "symmetric2" else "flexible"
  data[c("participant", "clip_or_trial")] <- lapply(data[c("participant", "clip_or_trial")], factor)
  # ordinal fits each grouping once, so the slopes of a person, or of a clip, may correlate.
  slopes <- function(by) paste0("(0 + ", paste(head(trends, 3), collapse = " + "), " | ", by, ")")
  by_person <- if (can_vary(data$participant)) slopes("participant")
  by_clip <- if (clips_in(data) > 1) slopes("clip_or_trial")
  fit <- function(terms) {
    formula <- formula_of("grade", terms)
    model <- noting(if (is_mixed(terms)) ordinal::clmm(formula, data, threshold = threshold) else ordinal::clm(formula, data = data, threshold = threshold))
    own <- names(model$beta)
    if (!all(is.finite(sqrt(diag(noting(vcov(model)))[own])))) stop("it gave no standard errors")
    model
  }
  # A variance of 0 leaves ordinal with no standard errors. The model is then fitted without that term.
  for (random in unique(list(c(by_person, by_clip), by_person, by_clip, NULL))) {
    model <- tryCatch(fit(c("level", random)), error = function(error) {
      say("That model could not be fitted, as when a variance is 0. R said: ", conditionMessage(error))
    })
    if (!is.null(model)) break
  }
  if (is.null(model)) stop("no ordinal model could be fitted")
  df <- function(weights) degrees_of_freedom(data)
  values <- estimates(model, level_weights(model, levels), df)
  show("Bradley-Terry values from the grades, whose mean is 0", values[names(values) != "p"])
  say("Ties: ", sum(steps == 0), " of ", length(steps), " answers.")
  compare_levels(model, levels, df, "Bradley-Terry values")
  compare_groups(data, model, function(more) fit(c("level", more, random)), "level:group")
}
