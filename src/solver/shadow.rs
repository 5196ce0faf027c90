//! What conditions demand of some variables, whatever values the others take.

use super::circuit::Wire;
use super::elimination::System;
use super::encoding::Encoder;
use super::linear::{Row, narrow};
use super::search::search;
use super::{Beyond, Budget, Domain, Limited, Problem};
use crate::expression::{Operator, Term, Value};

impl Problem {
    /// A condition on the kept variables that holds wherever the others have a solution.
    ///
    /// It holds only there, unless those are integers with factors, or are multiplied together.
    /// `None` if it is beyond the solver.
    pub fn shadow(
        &self,
        is_kept: &dyn Fn(usize) -> bool,
        budget: &mut Budget,
    ) -> Option<Term<usize>> {
        let is_in_view = |term: &Term<usize>| term.variables().into_iter().all(|&own| is_kept(own));
        let conjuncts = self.conditions.iter().flat_map(Term::conjuncts);
        let (mut parts, hidden): (Vec<_>, Vec<_>) = conjuncts.partition(is_in_view);
        for conditions in Term::independent(hidden, |&variable| !is_kept(variable)) {
            let (part, originals) = self.restricted_to(&conditions);
            let shadow = part.cases(&|own| is_kept(originals[own]), budget).ok()?;
            parts.push(shadow.substitute(&mut |&own| Term::Var(originals[own])));
        }
        Some(Term::all(parts))
    }

    /// These conditions and only their variables, with the number that each has in this problem.
    pub fn restricted_to(&self, conditions: &[Term<usize>]) -> (Self, Vec<usize>) {
        let mut originals = indexmap::IndexSet::new();
        let mut renamed = |variable: &usize| Term::Var(originals.insert_full(*variable).0);
        let conditions = conditions.iter().map(|own| own.substitute(&mut renamed)).collect();
        let domains = originals.iter().map(|&own| self.domains[own].clone()).collect();
        (Self { domains, conditions }, originals.into_iter().collect())
    }

    fn cases(&self, is_kept: &dyn Fn(usize) -> bool, budget: &mut Budget) -> Limited<Term<usize>> {
        let mut encoder = Encoder::new(&self.domains);
        let mut root = encoder.all(&self.conditions, budget)?;
        let variables = (0..self.domains.len()).map(Term::Var);
        let terms: Vec<_> = variables.chain(encoder.stand_ins.clone()).collect();
        let is_hidden = |&own: &usize| !terms[own].variables().into_iter().all(|&own| is_kept(own));
        let mut hidden: Vec<_> = (0..terms.len()).filter(is_hidden).collect();
        hidden.sort_by_key(|&own| encoder.unknowns[own].is_integer);

        let mut cases = Vec::new();
        while let Some(found) = search(&encoder, root, budget)? {
            let mut system = System::new(&encoder.unknowns);
            for reason in found.reasons {
                system.add(encoder.circuit.row(reason), Vec::new()).map_err(|_| Beyond)?;
            }
            for &variable in &hidden {
                system.eliminate(variable, budget).map_err(|_| Beyond)?;
            }
            let rows: Vec<_> = system.rows.into_iter().map(|own| own.row).collect();
            let parts =
                rows.iter().map(|row| self.term(row, &terms)).collect::<Limited<Vec<_>>>()?;
            cases.push(Term::all(parts));
            let wires =
                rows.into_iter().map(|row| encoder.row(row)).collect::<Limited<Vec<Wire>>>()?;
            let case = encoder.circuit.and(wires);
            root = encoder.circuit.and(vec![root, !case]);
        }
        Ok(Term::any(cases))
    }

    fn term(&self, row: &Row, terms: &[Term<usize>]) -> Limited<Term<usize>> {
        let (variable, factor) = row.form[0];
        if let Some(domain @ Domain::Values(values)) = self.domains.get(variable)
            && !domain.is_numeric()
        {
            let admitted =
                values.iter().zip(0..).filter(|&(_, at)| row.admits((factor * at).into()));
            let has = |(value, _): (&Value, _)| Term::Var(variable).equals(value.clone());
            return Ok(Term::any(admitted.map(has)));
        }
        let mut total = Term::from(Value::integer(0));
        for &(variable, factor) in &row.form {
            let factor = Value::Number(narrow(factor.into())?).into();
            let part = Term::binary(Operator::Multiply, factor, terms[variable].clone());
            total = Term::binary(Operator::Add, total, part);
        }
        let operator = if row.is_strict { Operator::Less } else { Operator::AtMost };
        Ok(Term::binary(operator, total, Value::Number(narrow(row.bound)?).into()))
    }
}
