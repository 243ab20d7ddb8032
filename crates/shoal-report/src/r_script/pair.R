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
