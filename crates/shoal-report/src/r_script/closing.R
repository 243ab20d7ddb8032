if (is_simulated) say("SIMULATED DATA: these votes come from simulated participants, not from people.")
say("Intervals are ", 100 * (1 - alpha), "% confidence intervals. The top of this script says how to compare them with the report.")
are_fitted <- vapply(blocks, analyse, TRUE)
if (!all(are_fitted)) stop("Some blocks could not be fitted. Each says why above.", call. = FALSE)
