//! The works that a report may cite, and the list of those that it did.

use std::cell::RefCell;
use std::collections::BTreeSet;

use shoal_document::{Item, italic};

/// Each work has its citation, and its entry in APA 7 style with the italics between stars.
macro_rules! sources {
    ($($name:ident: $citation:literal, $entry:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Source {
            $($name),*
        }

        impl Source {
            /// As in `Holm, 1979`. A report cites through [`References`], so that the work is listed.
            fn cite(self) -> &'static str {
                match self {
                    $(Self::$name => $citation),*
                }
            }

            fn starred_entry(self) -> &'static str {
                match self {
                    $(Self::$name => $entry),*
                }
            }
        }
    };
}

sources! {
    Bradley1952: "Bradley & Terry, 1952",
        "Bradley, R. A., & Terry, M. E. (1952). Rank analysis of incomplete block designs: I. The method of paired comparisons. *Biometrika, 39*(3/4), 324–345. https://doi.org/10.2307/2334029";
    Calovi2018: "Calovi et al., 2018",
        "Calovi, D. S., Litchinko, A., Lecheval, V., Lopez, U., Pérez Escudero, A., Chaté, H., Sire, C., & Theraulaz, G. (2018). Disentangling and modeling interactions in fish with burst-and-coast swimming reveal distinct alignment and attraction behaviors. *PLOS Computational Biology, 14*(1), Article e1005933. https://doi.org/10.1371/journal.pcbi.1005933";
    Cameron2011: "Cameron et al., 2011",
        "Cameron, A. C., Gelbach, J. B., & Miller, D. L. (2011). Robust inference with multiway clustering. *Journal of Business & Economic Statistics, 29*(2), 238–249. https://doi.org/10.1198/jbes.2010.07136";
    Clark1973: "Clark, 1973",
        "Clark, H. H. (1973). The language-as-fixed-effect fallacy: A critique of language statistics in psychological research. *Journal of Verbal Learning and Verbal Behavior, 12*(4), 335–359. https://doi.org/10.1016/S0022-5371(73)80014-3";
    Cohen1988: "Cohen, 1988",
        "Cohen, J. (1988). *Statistical power analysis for the behavioral sciences* (2nd ed.). Lawrence Erlbaum Associates.";
    Couzin2002: "Couzin et al., 2002",
        "Couzin, I. D., Krause, J., James, R., Ruxton, G. D., & Franks, N. R. (2002). Collective memory and spatial sorting in animal groups. *Journal of Theoretical Biology, 218*(1), 1–11. https://doi.org/10.1006/jtbi.2002.3065";
    Efron1993: "Efron & Tibshirani, 1993",
        "Efron, B., & Tibshirani, R. J. (1993). *An introduction to the bootstrap*. Chapman & Hall.";
    Good2005: "Good, 2005",
        "Good, P. I. (2005). *Permutation, parametric, and bootstrap tests of hypotheses* (3rd ed.). Springer. https://doi.org/10.1007/b138696";
    Goodman1965: "Goodman, 1965",
        "Goodman, L. A. (1965). On simultaneous confidence intervals for multinomial proportions. *Technometrics, 7*(2), 247–254. https://doi.org/10.1080/00401706.1965.10490252";
    Greenhouse1959: "Greenhouse & Geisser, 1959",
        "Greenhouse, S. W., & Geisser, S. (1959). On methods in the analysis of profile data. *Psychometrika, 24*(2), 95–112. https://doi.org/10.1007/BF02289823";
    Holm1979: "Holm, 1979",
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. *Scandinavian Journal of Statistics, 6*(2), 65–70.";
    Judd2012: "Judd et al., 2012",
        "Judd, C. M., Westfall, J., & Kenny, D. A. (2012). Treating stimuli as a random factor in social psychology: A new and comprehensive solution to a pervasive but largely ignored problem. *Journal of Personality and Social Psychology, 103*(1), 54–69. https://doi.org/10.1037/a0028347";
    Lakens2017: "Lakens, 2017",
        "Lakens, D. (2017). Equivalence tests: A practical primer for t tests, correlations, and meta-analyses. *Social Psychological and Personality Science, 8*(4), 355–362. https://doi.org/10.1177/1948550617697177";
    Larsson2017: "Larsson & Lundgren, 2017",
        "Larsson, M., & Lundgren, S. (2017). *Perception of realistic flocking behavior in the boid algorithm* [Bachelor’s thesis, Blekinge Institute of Technology].";
    Lei2020: "Lei et al., 2020",
        "Lei, L., Escobedo, R., Sire, C., & Theraulaz, G. (2020). Computational and robotic modeling reveal parsimonious combinations of interactions between individuals in schooling fish. *PLOS Computational Biology, 16*(3), Article e1007194. https://doi.org/10.1371/journal.pcbi.1007194";
    Macmillan2005: "Macmillan & Creelman, 2005",
        "Macmillan, N. A., & Creelman, C. D. (2005). *Detection theory: A user’s guide* (2nd ed.). Lawrence Erlbaum Associates.";
    McFadden1974: "McFadden, 1974",
        "McFadden, D. (1974). Conditional logit analysis of qualitative choice behavior. In P. Zarembka (Ed.), *Frontiers in econometrics* (pp. 105–142). Academic Press.";
    Pearson1900: "Pearson, 1900",
        "Pearson, K. (1900). On the criterion that a given system of deviations from the probable in the case of a correlated system of variables is such that it can be reasonably supposed to have arisen from random sampling. *The London, Edinburgh, and Dublin Philosophical Magazine and Journal of Science, 50*(302), 157–175. https://doi.org/10.1080/14786440009463897";
    McCullagh1980: "McCullagh, 1980",
        "McCullagh, P. (1980). Regression models for ordinal data. *Journal of the Royal Statistical Society: Series B (Methodological), 42*(2), 109–127. https://doi.org/10.1111/j.2517-6161.1980.tb01109.x";
    Reynolds1987: "Reynolds, 1987",
        "Reynolds, C. W. (1987). Flocks, herds and schools: A distributed behavioral model. *ACM SIGGRAPH Computer Graphics, 21*(4), 25–34. https://doi.org/10.1145/37402.37406";
    Satterthwaite1946: "Satterthwaite, 1946",
        "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. *Biometrics Bulletin, 2*(6), 110–114. https://doi.org/10.2307/3002019";
    Schuett2016: "Schütt et al., 2016",
        "Schütt, H. H., Harmeling, S., Macke, J. H., & Wichmann, F. A. (2016). Painfree and accurate Bayesian estimation of psychometric functions for (potentially) overdispersed data. *Vision Research, 122*, 105–123. https://doi.org/10.1016/j.visres.2016.02.002";
    Schuirmann1987: "Schuirmann, 1987",
        "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power approach for assessing the equivalence of average bioavailability. *Journal of Pharmacokinetics and Biopharmaceutics, 15*(6), 657–680. https://doi.org/10.1007/BF01068419";
    Williams1949: "Williams, 1949",
        "Williams, E. J. (1949). Experimental designs balanced for the estimation of residual effects of treatments. *Australian Journal of Scientific Research, Series A: Physical Sciences, 2*(2), 149–168. https://doi.org/10.1071/CH9490149";
    Wilson1927: "Wilson, 1927",
        "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. *Journal of the American Statistical Association, 22*(158), 209–212. https://doi.org/10.1080/01621459.1927.10502953";
}

impl Source {
    /// The works that a model's sentence on its rules names.
    pub(crate) fn of_model(name: &str) -> &'static [Self] {
        match name {
            "boids" => &[Self::Reynolds1987, Self::Larsson2017],
            "burst-coast" => &[Self::Calovi2018, Self::Lei2020],
            "zones" => &[Self::Couzin2002],
            _ => &[],
        }
    }

    fn entry(self) -> String {
        let pieces = self.starred_entry().split('*').enumerate();
        pieces
            .map(|(index, piece)| match index % 2 {
                0 => piece.to_owned(),
                _ => italic(piece),
            })
            .collect()
    }
}

/// The works that a report has cited. Citing takes `&self`, so that it can be done inside a sentence
/// that is being added to the same paper.
#[derive(Default)]
pub(crate) struct References {
    cited: RefCell<BTreeSet<Source>>,
}

impl References {
    /// Lists these works, and returns what goes into brackets, as in `Clark, 1973; Judd et al., 2012`.
    pub(crate) fn cite(&self, sources: &[Source]) -> String {
        self.cited.borrow_mut().extend(sources);
        let mut citations = Vec::from_iter(sources.iter().map(|source| source.cite()));
        citations.sort_by_key(|citation| citation.to_lowercase());
        citations.join("; ")
    }

    /// Each cited work once, in alphabetical order.
    pub(crate) fn items(&self) -> Vec<Item> {
        let mut entries = Vec::from_iter(self.cited.borrow().iter().map(|source| source.entry()));
        entries.sort_by_key(|entry| entry.to_lowercase());
        entries.into_iter().map(Item::Paragraph).collect()
    }
}

/// Shoal has no author, address or DOI on record, so it is cited by its name and version.
pub(crate) fn how_to_cite_shoal() -> String {
    format!(
        "To cite the software, give its name and version: {} (Version {}) [Computer software].",
        italic("Shoal"),
        env!("CARGO_PKG_VERSION")
    )
}

#[cfg(test)]
mod tests {
    use shoal_document::render::plain;

    use super::*;

    #[test]
    fn each_model_names_its_sources() {
        for about in shoal_sim::AnyModel::all().map(|model| model.about()) {
            let sources = Source::of_model(about.name);
            assert!(
                !sources.is_empty(),
                "add {} to `Source::of_model`",
                about.name
            );
            for source in sources {
                let named = source.cite().replace(" &", " and").replace(", ", " (") + ")";
                assert!(about.methods.rules.contains(&named), "{named}");
            }
        }
    }

    #[test]
    fn each_cited_work_is_listed_once_in_alphabetical_order() {
        let references = References::default();
        assert!(references.items().is_empty());
        assert_eq!(references.cite(&[Source::Holm1979]), "Holm, 1979");
        assert_eq!(
            references.cite(&[Source::Holm1979, Source::Couzin2002]),
            "Couzin et al., 2002; Holm, 1979"
        );
        let [Item::Paragraph(couzin), Item::Paragraph(holm)] = &references.items()[..] else {
            panic!("two works were cited");
        };
        assert!(couzin.starts_with("Couzin, I. D."), "{couzin}");
        assert_eq!(
            plain(holm),
            "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics, 6(2), 65–70."
        );
        assert!(holm.contains(&italic("Scandinavian Journal of Statistics, 6")));
    }
}
