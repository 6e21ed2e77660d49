//! Builds formulas that name the parts which they share.

use crate::Formula;
use crate::formula::Defined;

/// The definitions of a formula that is being built.
///
/// ```
/// use boolcore::{Definitions, Formula};
///
/// let [x1, x2, x3, x4] = [0, 1, 2, 3].map(Formula::var);
/// let mut definitions = Definitions::over(4);
/// let odd = definitions.define(Formula::xor([x1, x2]));
/// let result = Formula::or([Formula::and([odd.clone(), x3]), Formula::and([!odd, x4])]);
/// assert_eq!(definitions.finish(result).to_string(), "g1 = x1 ^ x2; g1 & x3 | !g1 & x4");
/// ```
#[derive(Clone, Debug)]
pub struct Definitions {
    /// Variable `vars + i` stands for step i.
    vars: usize,
    steps: Vec<Formula>,
}

impl Definitions {
    /// No definition yet, for a formula of at most `vars` variables.
    pub fn over(vars: usize) -> Self {
        Self { vars, steps: Vec::new() }
    }

    /// A literal that stands for `formula`, in later definitions and in the result. A constant or
    /// a literal stands for itself.
    pub fn define(&mut self, formula: Formula) -> Formula {
        if let Formula::Constant(_) | Formula::Literal(_) = formula {
            return formula;
        }
        self.steps.push(formula);
        Formula::var(self.vars + self.steps.len() - 1)
    }

    /// `result` as a formula that stands on its own, with the definitions that it needs.
    pub fn finish(mut self, mut result: Formula) -> Formula {
        if self.steps.is_empty() {
            return result;
        }
        // A result that is only a name gives way to its definition.
        if let Formula::Literal(name) = result
            && let Some(step) = name.var().checked_sub(self.vars)
        {
            let formula = self.steps.swap_remove(step);
            result = if name.value() { formula } else { !formula };
        }
        let (mut open, mut inputs) = (vec![&result], Vec::new());
        let mut is_needed = vec![false; self.steps.len()];
        while let Some(part) = open.pop() {
            match part {
                Formula::Literal(literal) => match literal.var().checked_sub(self.vars) {
                    Some(step) if std::mem::replace(&mut is_needed[step], true) => {}
                    Some(step) => open.push(&self.steps[step]),
                    None => inputs.push(literal.var()),
                },
                Formula::Minterm(point) => inputs.extend(0..point.len()),
                _ => open.extend(part.parts()),
            }
        }
        let needed = Vec::from_iter((0..self.steps.len()).filter(|&step| is_needed[step]));
        if needed.is_empty() {
            return result;
        }
        inputs.sort_unstable();
        inputs.dedup();
        let renumbered = |var: usize| match var.checked_sub(self.vars) {
            Some(step) => Formula::var(inputs.len() + needed.partition_point(|&s| s < step)),
            None => Formula::var(inputs.partition_point(|&input| input < var)),
        };
        let steps = needed.iter().map(|&step| &self.steps[step]).chain([&result]);
        let steps = steps.map(|step| step.substitute(&renumbered)).collect();
        let arguments = inputs.into_iter().map(Formula::var).collect();
        Formula::Defined(Box::new(Defined { arguments, steps }))
    }

    pub(crate) fn into_steps(self) -> Vec<Formula> {
        self.steps
    }

    /// Takes over the definitions inside `formula`, and returns what is left of it.
    pub(crate) fn absorb(&mut self, formula: &Formula) -> Formula {
        let parts = Vec::from_iter(formula.parts().map(|part| self.absorb(part)));
        match formula {
            Formula::Defined(defined) => {
                let mut values = Vec::from_iter(parts.into_iter().map(|part| self.define(part)));
                let (result, steps) = defined.steps.split_last().expect("the last is the result");
                for step in steps {
                    let step = self.absorb(&step.substitute(&|var| values[var].clone()));
                    values.push(self.define(step));
                }
                self.absorb(&result.substitute(&|var| values[var].clone()))
            }
            _ => formula.with_parts(parts),
        }
    }
}

impl Formula {
    /// Whether its text begins with definitions.
    pub fn has_definitions(&self) -> bool {
        matches!(self, Self::Defined(_)) || self.parts().any(Self::has_definitions)
    }

    /// Whether its text has `atleast`, in a definition or outside.
    ///
    /// ```
    /// let formula: boolcore::Formula = "g1 = atleast(2, x1, x2, x3); g1 & x4 | !g1 & x5".parse()?;
    /// assert!(formula.has_threshold());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn has_threshold(&self) -> bool {
        let steps = if let Self::Defined(defined) = self { &defined.steps[..] } else { &[] };
        matches!(self, Self::AtLeast { .. }) || self.parts().chain(steps).any(Self::has_threshold)
    }
}
