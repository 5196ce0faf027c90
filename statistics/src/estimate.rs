//! The effect that a question asks about, as one sample shows it.

use crate::determined::{has_steps, refuse_determined};
use crate::levels::{Levels, is_category};
use crate::model::{Model, Models};
use crate::neighbours::Neighbourhoods;
use crate::obstacle::{Obstacle, Outlook};
use crate::question::{Claim, Flaw, Measure, Method, Question};
use crate::refit::Refit;
use crate::regression::{Figure, Fit};
use crate::selection::{Response, Selection, refuse_few};
use crate::series::{distinct, dot, spread};
use crate::shapes::{Shape, change_of_spread, shapes};
use crate::slopes::{Slope, ladder, slopes};
use crate::study::Study;
use crate::table::{Column, Kind, Table};
use crate::targets::{Reading, Targets};
use crate::{Settings, instrument};

/// Noise below this share of the outcome's spread is rounding.
const ROUNDING: f64 = 1e-13;
/// In standard errors: the change of spread that keeps an effect from being missing, and from being absent.
const SPREAD_CHANGES: (f64, f64) = (3.0, 5.0);
/// A treatment of which the confounders leave less than this share may have no noise but rounding.
const SLIVER: f64 = 0.1;

pub struct Term {
    pub name: String,
    /// The first is shown. The others come from other fits, and a verdict must hold for all.
    pub figures: Vec<Figure>,
    /// Where the classical interval is not that of the figure.
    pub interval: Option<[f64; 2]>,
    /// The least effect that is meaningful.
    pub margin: f64,
    /// For a shape, of how many it was the clearest.
    pub tries: Option<usize>,
    /// The outcome has no noise, so every resample gives the same.
    pub is_exact: bool,
}

pub struct Estimate {
    pub terms: Vec<Term>,
    pub reading: Reading,
    /// The figures are logarithms of what is shown.
    pub is_logarithm: bool,
    /// Their contrasts, in order, are what `reading` reads.
    pub refits: Vec<Refit>,
    pub other_causes: Vec<String>,
    pub is_flexible: bool,
    /// Why the formula's estimate can bear no verdict.
    pub misfit: Option<String>,
    /// Why it can bear a failure, but no pass.
    pub blind_spot: Option<String>,
    /// The same, for a reason that more runs may clear up.
    pub doubt: Option<String>,
    /// Each level of a category against the others. "No effect" passes only if it holds for these too.
    pub levels: Vec<Term>,
    /// How the treatment matters, although its terms may not show it.
    pub other_effect: Option<String>,
    pub slopes: Vec<Slope>,
    /// No misfit of other variables can be behind the slopes.
    pub has_plain_slopes: bool,
    /// Steps along the treatment's range. A sign passes only if each of them shows it.
    pub ladder: Vec<Slope>,
}

impl Term {
    /// `unit` is the term's size for a standardised effect of 1.
    pub fn new(
        name: String,
        mut figure: Figure,
        unit: f64,
        influence: &[f64],
        study: &Study,
        fit: &Fit,
    ) -> Self {
        // The term's size if one unit of the outcome went with what is left of the treatment's spread.
        let reach = (dot(influence, influence) * influence.len() as f64).sqrt();
        let least_error = ROUNDING * spread(&study.outcome) * reach;
        let is_exact = fit.noise() * reach <= least_error;
        figure.error = figure.error.max(least_error);
        let margin =
            (study.settings.margin * unit.min(fit.usual_noise() * reach)).max(100.0 * least_error);
        Self { name, figures: vec![figure], interval: None, margin, tries: None, is_exact }
    }
}

impl Estimate {
    pub fn empty(reading: Reading) -> Self {
        Self {
            terms: Vec::new(),
            reading,
            is_logarithm: false,
            refits: Vec::new(),
            other_causes: Vec::new(),
            is_flexible: false,
            misfit: None,
            blind_spot: None,
            doubt: None,
            levels: Vec::new(),
            other_effect: None,
            slopes: Vec::new(),
            has_plain_slopes: false,
            ladder: Vec::new(),
        }
    }

    pub fn new(
        question: &Question,
        table: &Table,
        selection: &Selection,
        settings: &Settings,
    ) -> Result<Self, Obstacle> {
        refuse_few(selection.rows.len(), 3, table.rows())?;
        selection.refuse_constant(&question.treatment, table.column(&question.treatment)?)?;
        refuse_unordered(question, table)?;
        let fitted = |takes_shares| {
            let responses = selection.responses(question, table, settings, takes_shares)?;
            let has_odds = responses[0].is_logistic;
            Ok::<_, Obstacle>((Self::of(responses, question, table, selection, settings), has_odds))
        };
        let may_take_shares = !settings.is_classical
            && (&question.method, &question.measure) == (&Method::ByOutcome, &Measure::ByOutcome);
        let mut estimate =
            match fitted(may_take_shares && has_many_cells(question, table, selection)?)? {
                // Odds have no estimate where an outcome never comes, which is the plainest of effects.
                (Err(obstacle), true) if may_take_shares => {
                    Self { other_effect: Some(obstacle.cause), ..fitted(true)?.0? }
                }
                (estimate, _) => estimate?,
            };
        let mut figures = estimate.terms.iter().flat_map(|own| &own.figures);
        if !figures.all(|own| own.value.is_finite() && own.error.is_normal()) {
            return Err("the values are too large or too small to compute with; record them in another unit".to_owned().into());
        }
        if matches!(question.claim, Claim::Positive | Claim::Negative) && estimate.terms.len() > 1 {
            let names: Vec<_> = estimate.terms.iter().map(|own| own.name.as_str()).collect();
            return Err(format!(
                "the effect has no one sign, since it has several terms: {}",
                names.join(", ")
            )
            .into());
        }
        if let Some(Flaw::Biased(why)) = question.flaw.as_ref().filter(|_| !settings.is_classical) {
            estimate.misfit = Some(why.clone());
        }
        Ok(Self { blind_spot: selection.blind_spot.clone().or(estimate.blind_spot), ..estimate })
    }

    fn of(
        responses: Vec<Response>,
        question: &Question,
        table: &Table,
        selection: &Selection,
        settings: &Settings,
    ) -> Result<Self, Obstacle> {
        let mut estimate = Self::empty(Reading::Each);
        for response in responses {
            if let Method::Instrument(name) = &question.method {
                selection.refuse_constant(name, table.column(name)?)?;
                let (study, design) = Study::new(question, name, table, settings, response, &[])?;
                estimate = instrument::estimate(&study, design)?;
            } else {
                let fitted = |others: &[String]| {
                    let (treatment, response) = (&question.treatment, response.clone());
                    let (study, design) =
                        Study::new(question, treatment, table, settings, response, others)?;
                    Ok((Models::new(&study, design)?, study))
                };
                // Other causes may separate an outcome of yes or no, and it can do without them.
                let (models, study) =
                    fitted(&selection.other_causes).or_else(|obstacle: Obstacle| {
                        if response.is_logistic { fitted(&[]) } else { Err(obstacle) }
                    })?;
                estimate.add(&study, &models)?;
            }
        }
        Ok(estimate)
    }

    /// Whether no effect is a 1 in what is shown.
    pub fn is_ratio(&self, question: &Question) -> bool {
        self.is_logarithm || matches!(question.measure, Measure::RiskRatio(_))
    }

    pub fn shown(&self, value: f64) -> f64 {
        if self.is_logarithm { value.exp() } else { value }
    }

    fn add(&mut self, study: &Study, models: &Models) -> Result<(), Obstacle> {
        let (question, shown) = (study.question, &models.all[0]);
        let targets = Targets::new(study, shown)?;
        let is_odds = study.response.is_logistic
            && matches!(question.measure, Measure::ByOutcome | Measure::OddsRatio);
        (self.reading, self.is_logarithm) =
            (targets.reading, is_odds || targets.reading == Reading::LogRatio);
        self.other_causes.clone_from(&study.other_causes);
        self.is_flexible |= models.is_flexible;
        self.refits.push(Refit::new(study, shown, &targets.contrasts, models.is_flexible));

        let first = self.terms.len();
        for (at, (name, unit)) in targets.terms.iter().enumerate() {
            let contrast = targets.linearised(at);
            let influence = shown.fit.basis.influence(&contrast.weights);
            let figure = if study.settings.is_classical { Fit::classical } else { Fit::robust };
            let figure = figure(&shown.fit, contrast.value, &influence);
            self.terms.push(Term::new(
                term_name(study, name),
                figure,
                *unit,
                &influence,
                study,
                &shown.fit,
            ));
        }
        match study.settings.is_classical {
            true => {
                self.terms[first].interval = interval_of_predictions(question, shown, &targets)?
            }
            false => self.challenge(study, models, first)?,
        }
        Ok(())
    }

    /// Tries the terms from `first` on against other forms.
    fn challenge(&mut self, study: &Study, models: &Models, first: usize) -> Result<(), Obstacle> {
        let question = study.question;
        let mut neighbourhoods =
            Neighbourhoods::new(study.confounders.iter().map(|own| study.values(own)).collect());
        neighbourhoods.heed(study, models)?;
        let richest = models.all.last().expect("there is always one");
        let targets = Targets::new(study, richest)?;
        let mut is_suspect = models.is_flexible || self.terms[first].is_exact;
        for (at, term) in
            self.terms[first..].iter_mut().enumerate().filter(|(_, own)| !own.is_exact)
        {
            let contrast = targets.linearised(at);
            let influence = richest.fit.basis.influence(&contrast.weights);
            let figure = richest.fit.robust(contrast.value, &influence);
            term.figures.extend(Some(figure).filter(|_| models.all.len() > 1));
            let rivals = neighbourhoods.rivals(figure, &influence, &richest.fit.residuals);
            let left = dot(&influence, &influence).recip() / influence.len() as f64;
            is_suspect |= !rivals.is_empty()
                || study.doses().is_some_and(|doses| left.sqrt() < SLIVER * spread(&doses));
            term.figures.extend(rivals);
            let change = change_of_spread(&influence, &richest.fit.residuals);
            if !study.response.is_logistic && change > SPREAD_CHANGES.0 {
                let why = format!(
                    "{} changes the spread of {}, and tests judge only its mean",
                    question.treatment, question.outcome
                );
                // Confounders may change the spread of both, so that only an unconfounded change counts.
                // The spread of a yes or no follows from its mean, and is judged with that.
                if question.claim == Claim::NONE
                    && question.holds_everywhere
                    && study.confounders.is_empty()
                    && change > SPREAD_CHANGES.1
                    && distinct(&study.outcome).len() > 2
                {
                    self.blind_spot = Some(why.clone());
                }
                self.other_effect = Some(why);
            }
        }
        // The closer look is dear in a large sample, where a misfit would have shown by now.
        let is_stepped = || has_steps(&study.values(&question.treatment));
        if !study.confounders.is_empty()
            && (is_suspect || neighbourhoods.is_sparse() || is_stepped())
        {
            refuse_determined(study, richest)?;
        }
        let comparison = question.measure.comparison();
        let of_treatment = richest.design.regressors.len() - richest.design.first_of_treatment;
        if comparison.is_none() && targets.terms.len() < of_treatment {
            self.other_effect =
                Some(format!("{} has further terms; ask for an ate", question.treatment));
        }
        let needs_levels = study.response.is_logistic || targets.reading == Reading::LogRatio;
        if models.is_flexible && needs_levels && comparison.is_some_and(|own| !own.held.is_empty())
        {
            self.misfit = Some(format!(
                "the formula does not fit how {} depends on {}; add terms for that",
                question.outcome,
                study.confounders.join(", ")
            ));
        }
        if !self.terms[first].is_exact {
            let mut levels = Levels::new(study, richest, &neighbourhoods);
            let shapes = shapes(study, richest, &neighbourhoods, &mut levels);
            self.note_shapes(study, richest, &shapes, first);
            let is_sign = matches!(question.claim, Claim::Positive | Claim::Negative);
            if is_sign && question.holds_everywhere && comparison.is_none() {
                self.ladder = ladder(study, richest, self.terms[first].figures[0]);
            }
            let named = |level: Term| Term { name: term_name(study, &level.name), ..level };
            self.levels.extend(levels.terms.into_iter().map(named));
            self.doubt = self.doubt.take().or(levels.doubt);
        }
        Ok(())
    }

    fn note_shapes(&mut self, study: &Study, model: &Model, shapes: &[Shape], first: usize) {
        let (Some(clearest), question) = (shapes.first(), study.question) else { return };
        let found = format!(
            "{} has an effect that the formula lacks, as {}",
            question.treatment, clearest.name
        );
        let is_shown = |own: &Term| own.figures.iter().all(|own| own.value.abs() > 5.0 * own.error);
        if question.measure.comparison().is_some() {
            self.misfit = Some(format!("{found}; add terms for that"));
        } else if !question.claim.is_of_existence() {
            self.slopes =
                if question.holds_everywhere { slopes(study, model, shapes) } else { Vec::new() };
            self.has_plain_slopes = study.confounders.is_empty();
        } else if !self.terms[first..].iter().any(is_shown) {
            let (name, figure) = (term_name(study, &clearest.name), clearest.figures[0]);
            let term =
                Term::new(name, figure, f64::INFINITY, &clearest.influence, study, &model.fit);
            self.terms.push(Term {
                figures: clearest.figures.clone(),
                tries: Some(clearest.tries),
                ..term
            });
            self.refits.push(Refit::reduced(
                study,
                &model.fit,
                vec![clearest.influence.clone()],
                &[figure.value],
            ));
        }
        self.other_effect = Some(found);
    }
}

/// Whether "no effect" is claimed between categories of which one has many levels.
/// So few runs fall into each pair of levels that their odds would not be cleared within the budget.
fn has_many_cells(
    question: &Question,
    table: &Table,
    selection: &Selection,
) -> Result<bool, Obstacle> {
    let (treatment, outcome) =
        (table.column(&question.treatment)?, table.column(&question.outcome)?);
    let is_many = |column: &Column| distinct(&column.at(&selection.rows)).len() > 2;
    Ok(question.claim == Claim::NONE
        && outcome.kind != Kind::Number
        && is_category(&treatment.kind, &treatment.at(&selection.rows))
        && (is_many(treatment) || is_many(outcome)))
}

/// A sign or a size means nothing for "high" and "low", which only the alphabet would put in order.
fn refuse_unordered(question: &Question, table: &Table) -> Result<(), Obstacle> {
    if question.claim.is_of_existence() || question.measure != Measure::ByOutcome {
        return Ok(());
    }
    for name in [&question.treatment, &question.outcome] {
        if let Kind::Levels(levels) = &table.column(name)?.kind
            && !["no yes", "off on"].contains(&levels.join(" ").to_lowercase().as_str())
        {
            return Err(format!("the levels of {name} have no order, so the effect has no sign; record it as a number, or as true and false").into());
        }
    }
    Ok(())
}

fn term_name(study: &Study, name: &str) -> String {
    study
        .response
        .level
        .as_ref()
        .map_or_else(|| name.to_owned(), |level| format!("('{level}', '{name}')"))
}

/// CTF's, from the far ends of the intervals of the two predictions.
fn interval_of_predictions(
    question: &Question,
    model: &Model,
    targets: &Targets,
) -> Result<Option<[f64; 2]>, Obstacle> {
    let interval = |at: usize| {
        let own = &targets.contrasts[at];
        model
            .fit
            .classical(own.value, &model.fit.basis.influence(&own.weights))
            .interval(question.alpha)
    };
    if !matches!(question.measure, Measure::PredictedEffect(_) | Measure::RiskRatio(_)) {
        return Ok(None);
    }
    let (treated, control) = (interval(0), interval(1));
    if targets.reading == Reading::Ratio && control[0] * control[1] <= 0.0 {
        return Err(Obstacle::new(
            "the prediction at the control value may be zero, so the ratio has no bound".to_owned(),
            Outlook::Unknown,
        ));
    }
    let [a, b] =
        [0, 1].map(|end| targets.reading.term(0, |at| [treated[end], control[1 - end]][at]));
    Ok(Some([a.min(b), a.max(b)]))
}
