# Yes or no: a probit model with random people and clips, in which a difference between two levels is a d'.
fit_yes_no <- function(data, block) {
  data$yes <- data$answer == "yes"
  data$level <- as_level(data$choice, block)
  levels <- levels(data$level)
  real <- intersect(levels, data$real)
  values <- suppressWarnings(as.numeric(levels))
  is_series <- length(levels) > 2 && !anyNA(values)
  # People differ in how readily they say yes, and in how well they tell the real level from the others.
  data$is_real <- (data$level %in% real) - 0.5
  data$has_clip <- as.numeric(data$clip != "")
  data$clip_of_level <- paste(data$clip, data$level)
  clipped <- data[data$clip != "", ]
  random <- c(
    if (can_vary(data$participant)) "(1 | participant)",
    if (length(real) > 0 && can_vary(data$participant, data$is_real)) "(0 + is_real | participant)",
    if (length(real) == 0 && !is_series && length(levels) > 1 && can_vary(data$participant, data$level)) "(1 | participant:level)",
    if (can_vary(clipped$clip) && distinct(clipped$clip_of_level) > distinct(clipped$level)) "(0 + has_clip | clip_of_level)"
  )
  by_condition <- if (distinct(data$condition) > 1) "condition"
  fit <- function(fixed) fit_binomial("yes", c(fixed, by_condition, random), data, link = "probit")
  of_levels <- if (length(levels) > 1) "level"
  model <- fit(of_levels)
  show_spread(model)
  df <- function(weights) degrees_of_freedom(data)
  means <- level_weights(model, levels, as_means = TRUE)
  z <- estimates(model, means, df)
  show("Percent yes, and its z value for a typical person and clip",
       cbind(observed = 100 * c(tapply(data$yes, data$level, mean)), z[names(z) != "p"]))
  if (length(real) > 0) {
    others <- means[levels != real, , drop = FALSE]
    show("d' of a typical person, for each simulation", estimates(model, -sweep(others, 2, means[real, ]), df))
    show("The criterion, which is below 0 where people lean to yes", estimates(model, -sweep(others, 2, means[real, ], "+") / 2, df))
    say("The report's d' is that of the mean rates, which is smaller where people or clips differ.")
    # A group that only says yes more readily is no better, so that is allowed for first.
    if (distinct(data$group) > 1) {
      compare_groups(data, fit(c(of_levels, "group")), function(more) fit(c(of_levels, "group", more)), "level:group")
    }
    return(invisible())
  }
  compare_levels(model, levels, df, "z values")
  compare_groups(data, model, fit, if (length(levels) > 1) "level * group" else "group")
  if (!is_series) return(invisible())

  on_axis <- if (block$is_logarithmic) log(values) else values
  data$value <- (on_axis[data$level] - mean(on_axis)) / sd(on_axis)
  curve <- fit_binomial("yes", c("value", by_condition, random), data, link = "probit")
  line <- fixed_effects(curve)[c("(Intercept)", "value")]
  slopes <- c(-1, line[[1]] / line[[2]]) / line[[2]]
  half <- qt(1 - alpha / 2, df()) * sqrt(drop(slopes %*% covariance(curve)[names(line), names(line)] %*% slopes))
  at <- (-line[[1]] / line[[2]] + c(estimate = 0, low = -half, high = half)) * sd(on_axis) + mean(on_axis)
  show("The level at which half say yes. Unlike the report's curve, this one has no lapses",
       as.data.frame(rbind(threshold = if (block$is_logarithmic) exp(at) else at)))
  say("It means something only if the percentages above rise or fall steadily through 50.")
}
