# Choices: a multinomial model in which each person, and each clip, favours levels of its own.
fit_choice <- function(data, block) {
  data <- by_panel(data)
  data$level <- as_level(data$panel, block)
  levels <- levels(data$level)
  terms <- c(
    "level",
    if (has_places) "position",
    if (distinct(data$group) > 1) "group",
    if (can_vary(data$participant, data$level)) "(1 | participant:level)",
    if (clips_in(data) > 1) "(1 | clip:level)"
  )
  fit <- function(more = NULL) fit_picks(c(terms, more), data)
  model <- fit()
  show_spread(model)
  df <- function(weights) degrees_of_freedom(data)
  odds <- drop(level_weights(model, levels) %*% fixed_effects(model))
  spread <- sqrt(sum(variances(model)[names(variances(model)) != "trial"]))
  tastes <- exp(odds + matrix(rnorm(20000 * length(levels), sd = spread), length(levels)))
  show("Percent of the votes, averaged over people and clips as in the report", data.frame(
    observed = 100 * c(tapply(data$picked, data$level, mean)),
    model = 100 * rowMeans(prop.table(tastes, 2))
  ), decimals = 1)
  compare_levels(model, levels, df, "log-odds")
  compare_groups(data, model, fit, "level:group")
}
