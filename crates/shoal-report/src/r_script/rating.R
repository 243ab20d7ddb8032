# Ratings: a linear model in points of the scale, and an ordinal one that takes only their order.
fit_rating <- function(data, block) {
  data$rating <- as.numeric(data$rating)
  data$level <- as_level(data$choice, block)
  levels <- levels(data$level)
  # A level that shows no recording has no clip to vary by.
  data$has_clip <- as.numeric(data$clip != "")
  clipped <- data[data$clip != "", ]
  by_clip <- if (nrow(clipped) == nrow(data)) "1" else "0 + has_clip"
  are_crossed <- distinct(paste(clipped$clip, clipped$level)) > clips_in(data)
  # Where each level has one clip of its own, the two cannot be told apart.
  has_clips <- can_vary(clipped$clip) && (are_crossed || clips_in(data) > distinct(clipped$level))
  # Along a longer series of numbers, people may like opposite ends.
  data$trend <- drop(scale(as.numeric(data$level)))
  is_series <- length(levels) > 3 && !anyNA(suppressWarnings(as.numeric(levels)))
  has_slopes <- is_series && nrow(data) > 2 * distinct(data$participant)
  terms <- c(
    if (length(levels) > 1) "level",
    if (distinct(data$condition) > 1) "condition",
    if (has_slopes) "(1 + trend | participant)" else if (can_vary(data$participant)) "(1 | participant)",
    if (can_vary(data$participant, data$level) && distinct(paste(data$participant, data$level)) > distinct(data$participant)) {
      "(1 | participant:level)"
    },
    if (has_clips) paste0("(", by_clip, " | clip)"),
    if (has_clips && are_crossed && can_vary(clipped$clip, clipped$level)) paste0("(", by_clip, " | clip:level)")
  )
  data[c("participant", "clip")] <- lapply(data[c("participant", "clip")], factor)
  fit <- function(more = NULL, restricted = FALSE) {
    formula <- formula_of("rating", c(more, terms))
    noting(if (is_mixed(terms)) lmerTest::lmer(formula, data, REML = restricted) else lm(formula, data))
  }
  model <- fit(restricted = TRUE)
  show_spread(model)
  satterthwaite <- function(weights) {
    if (is_mixed(terms)) lmerTest::contestMD(model, weights)$DenDF else df.residual(model)
  }
  means <- estimates(model, level_weights(model, levels, as_means = TRUE), satterthwaite)
  show("Mean ratings", cbind(observed = c(tapply(data$rating, data$level, mean)), means[names(means) != "p"]))
  compare_levels(model, levels, satterthwaite, "points of the scale")
  compare_groups(data, fit(), fit, if (length(levels) > 1) "level * group" else "group")

  data$point <- factor(data$rating, ordered = TRUE)
  if (length(levels) < 2 || nlevels(data$point) > 11) return(invisible())
  formula <- formula_of("point", terms)
  of_clips <- if (are_crossed) 1 else distinct(clipped$level)
  df <- function(weights) degrees_of_freedom(if (has_clips) data else transform(data, clip = ""), of_clips)
  tryCatch({
    model <- noting(if (is_mixed(terms)) ordinal::clmm(formula, data) else ordinal::clm(formula, data = data))
    compare_levels(model, levels, df, "log-odds of a higher rating")
  }, error = function(error) {
    say("The ordinal model gave no intervals, as when a variance is 0. R said: ", conditionMessage(error))
  })
}
