# Detection: whether the answer was right, by a logistic model with random people and clips.
fit_detect <- function(data, block) {
  data$correct <- data$choice == data$real
  shown <- mapply(setdiff, panels_of(data), data$real)
  is_control <- shown %in% control
  if (any(is_control)) {
    say("The control was spotted in ", sum(data$correct[is_control]), " of ", sum(is_control),
        " trials. It is left out of the model.")
    if (all(is_control)) return(invisible())
  }
  data <- data[!is_control, ]
  data$level <- as_level(shown[!is_control], block)
  levels <- levels(data$level)
  terms <- c(
    if (length(levels) > 1) "level",
    if (distinct(data$condition) > 1) "condition",
    if (can_vary(data$participant)) "(1 | participant)",
    if (can_vary(data$clip)) "(1 | clip)"
  )
  fit <- function(more = NULL) fit_binomial("correct", c(more, terms), data)
  model <- fit()
  show_spread(model)
  df <- function(weights) degrees_of_freedom(data)
  odds <- estimates(model, level_weights(model, levels, as_means = TRUE), df)
  show("The log-odds of a right answer, where 0 is guessing", odds)
  spread <- sqrt(sum(variances(model))) * qnorm(ppoints(1000))
  percent <- function(odds) vapply(odds, function(odds) 100 * mean(plogis(odds + spread)), 0)
  show("Percent correct, averaged over people and clips as in the report", data.frame(
    observed = 100 * c(tapply(data$correct, data$level, mean)),
    model = percent(odds$estimate), low = percent(odds$low), high = percent(odds$high)
  ), decimals = 1)
  compare_levels(model, levels, df, "log-odds")
  compare_groups(data, model, fit, if (length(levels) > 1) "level * group" else "group")
}
