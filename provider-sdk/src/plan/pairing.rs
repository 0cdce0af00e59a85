//! Pairs the elements of two lists or sets, in time linear in their size.
//!
//! This and `compare` call each other, since sets nest: two are equal if their elements pair up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};

use super::compare::{Fingerprint, Scope, equivalent, is_undecided, set_fields};
use crate::schema::{Contents, Kind, Shape};
use crate::value::Value;

/// How many comparisons one pairing may spend on elements that hashing cannot tell apart. Past
/// that, the rest stay unpaired, and so count as changed.
pub(super) const SEARCH_BUDGET: usize = 250_000;

/// How many pairs may shift to make room for one more.
const LONGEST_SHIFT: usize = 32;

/// A one-to-one assignment of candidates to templates.
pub(super) struct Pairing<'a> {
    element: &'a Shape,
    templates: &'a [Value],
    candidates: &'a [Value],
    /// For each template, its candidate.
    partners: Vec<Option<usize>>,
    /// For each candidate, its template.
    owners: Vec<Option<usize>>,
    budget: usize,
    undecided: Undecided,
}

/// The templates that an unknown value keeps from pairing.
#[derive(Clone, Copy)]
enum Undecided {
    None,
    /// Those with an unknown part in this scope.
    Own(Scope),
    All,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(element: &'a Shape, templates: &'a [Value], candidates: &'a [Value]) -> Self {
        Self {
            element,
            templates,
            candidates,
            partners: vec![None; templates.len()],
            owners: vec![None; candidates.len()],
            budget: SEARCH_BUDGET,
            undecided: Undecided::None,
        }
    }

    /// Pairs configured elements with their prior selves.
    ///
    /// Terraform plans again at apply, when nothing is unknown, and holds that plan to this one.
    /// So beside an unknown value, only pairs are made that no later value can undo. From a prior
    /// `[a]` to `[unknown, a]`, the second element stays unpaired: the first may prove to be `a`.
    pub(super) fn with_prior(collection: &Shape, desired: &'a Value, prior: &'a Value) -> Self {
        let element = collection.element().unwrap_or(&Shape::DYNAMIC);
        let mut pairing = Self::new(element, desired.items(), prior.items());
        let is_set = matches!(collection.kind, Kind::Set(_));
        if collection.single {
            return pairing.by_position();
        }
        if element.has_key() {
            pairing.undecided = Undecided::Own(Scope::Key);
            return if is_set {
                pairing.by_content(Scope::Key)
            } else {
                pairing.among_the_rest(Scope::Key)
            };
        }
        if is_set && !element.has(Contents::OPTIONAL_COMPUTED) {
            pairing.undecided = Undecided::Own(Scope::Configured);
            // The server may have made elements that differ only in spelling and computed values.
            if element.has(Contents::COMPUTED) && element.has(Contents::SPELLINGS) {
                pairing = pairing.by_hash(Scope::Verbatim);
            }
            return pairing.by_content(Scope::Configured);
        }
        // An element that omits a field fits several, so pairing one may undo another pair.
        let may_shift = collection.is_in_any_order() && element.has(Contents::OPTIONAL_COMPUTED);
        if !is_undecided(collection, desired) {
            return if is_set {
                pairing.verbatim_first().in_any_order(Scope::Configured)
            } else if may_shift {
                pairing.in_any_order(Scope::Configured).by_position()
            } else {
                pairing.among_the_rest(Scope::Configured).by_position()
            };
        }
        pairing.undecided = Undecided::All;
        if may_shift {
            return pairing;
        }
        let pairing = pairing.in_place(Scope::Configured);
        let has_one_choice =
            pairing.unpaired_templates().count() == 1 && pairing.unpaired_candidates().count() == 1;
        if has_one_choice { pairing.by_position() } else { pairing }
    }

    /// Pairs the elements of a plan or a prior state with those that the author returned.
    pub(super) fn with_result(
        element: &'a Shape,
        expected: &'a [Value],
        actual: &'a [Value],
    ) -> Self {
        let exact = Self::new(element, expected, actual).in_any_order(Scope::Planned);
        if exact.is_complete() || exact.unpaired_candidates().next().is_none() {
            return exact;
        }
        let known: Vec<_> = expected.iter().map(|v| v.without_unknowns().into_owned()).collect();
        let mut pairing = Pairing { templates: &known, ..exact };
        if element.has(Contents::COMPUTED) {
            pairing = pairing.among_the_rest(Scope::Configured);
        }
        if element.has(Contents::OPTIONAL_COMPUTED) {
            pairing = pairing.among_the_rest(Scope::Explicit);
        }
        if element.has_key() {
            pairing = pairing.among_the_rest(Scope::Key);
        }
        let Pairing { partners, owners, budget, undecided, .. } = pairing;
        Self {
            element,
            templates: expected,
            candidates: actual,
            partners,
            owners,
            budget,
            undecided,
        }
    }

    /// Whether a template has no partner now, but may get one once all values are known.
    pub(super) fn may_yet_pair(&self, template: usize) -> bool {
        let item = &self.templates[template];
        self.partners[template].is_none()
            && match self.undecided {
                Undecided::None => false,
                Undecided::Own(scope) => !equivalent(self.element, item, item, scope),
                Undecided::All => true,
            }
    }

    pub(super) fn partner(&self, template: usize) -> Option<usize> {
        self.partners[template]
    }

    pub(super) fn owner(&self, candidate: usize) -> Option<usize> {
        self.owners[candidate]
    }

    pub(super) fn is_complete(&self) -> bool {
        self.partners.iter().all(Option::is_some)
    }

    pub(super) fn unpaired_templates(&self) -> impl Iterator<Item = usize> {
        (0..self.partners.len()).filter(|index| self.partners[*index].is_none())
    }

    pub(super) fn unpaired_candidates(&self) -> impl Iterator<Item = usize> {
        (0..self.owners.len()).filter(|index| self.owners[*index].is_none())
    }

    fn join(&mut self, template: usize, candidate: usize) {
        self.partners[template] = Some(candidate);
        self.owners[candidate] = Some(template);
    }

    fn fits(&self, template: usize, candidate: usize, scope: Scope) -> bool {
        equivalent(self.element, &self.templates[template], &self.candidates[candidate], scope)
    }

    /// Like [`Self::fits`], and charges the budget.
    fn try_fit(&mut self, template: usize, candidate: usize, scope: Scope) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0 && self.fits(template, candidate, scope)
    }

    fn at_same_index(mut self, accept: impl Fn(&Self, usize) -> bool) -> Self {
        for index in 0..self.partners.len().min(self.owners.len()) {
            if self.partners[index].is_none()
                && self.owners[index].is_none()
                && accept(&self, index)
            {
                self.join(index, index);
            }
        }
        self
    }

    fn by_position(self) -> Self {
        self.at_same_index(|_, _| true)
    }

    fn in_place(self, scope: Scope) -> Self {
        self.at_same_index(|pairing, index| pairing.fits(index, index, scope))
    }

    /// An element that omits a field fits several, and takes that field's spelling from its
    /// partner. With the wrong partners, an unchanged set would be planned as changed. So equal
    /// spellings pair first, and then those that hash alike, which are the ones that a plan keeps.
    fn verbatim_first(self) -> Self {
        let has = |contents| self.element.has(contents);
        if has(Contents::OPTIONAL_COMPUTED) && has(Contents::SPELLINGS) {
            self.in_any_order(Scope::Verbatim).by_hash(Scope::Configured)
        } else {
            self
        }
    }

    /// Pairs as many equivalent elements as can be.
    pub(super) fn in_any_order(self, scope: Scope) -> Self {
        if scope.has_wildcards(self.element) {
            self.in_place(scope).by_hash(scope).by_search(scope, true)
        } else {
            self.among_the_rest(scope)
        }
    }

    /// Pairs equivalent elements, and undoes no pair.
    fn among_the_rest(self, scope: Scope) -> Self {
        self.in_place(scope).by_content(scope)
    }

    /// The same, regardless of positions: in a set, they move once an unknown value is known, and
    /// the server may have made several elements that fit one template.
    fn by_content(self, scope: Scope) -> Self {
        let pairing = self.by_hash(scope);
        if pairing.element.has(Contents::LOOSE_EQUALITY) {
            pairing.by_search(scope, false)
        } else {
            pairing
        }
    }

    fn by_hash(mut self, scope: Scope) -> Self {
        // The templates that set the most fields choose first, since they fit the fewest candidates.
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for template in self.unpaired_templates() {
            let set = if scope.has_wildcards(self.element) {
                set_fields(self.element, &self.templates[template], scope)
            } else {
                0
            };
            groups.entry((Reverse(set.count_ones()), set)).or_default().push(template);
        }
        if groups.len() > 1 {
            // Each group hashes all candidates anew, so first pair the templates that have only one.
            let fingerprint = Fingerprint { scope, loose: false, set_fields: 0 };
            let buckets = self.buckets(fingerprint, self.unpaired_candidates());
            for templates in groups.values_mut() {
                templates.retain(|&template| {
                    let hash = fingerprint.of(self.element, &self.templates[template]);
                    let Some(bucket) = buckets.get(&hash) else { return false };
                    let first = bucket[0];
                    let has_choice = bucket.len() > 1;
                    if !has_choice
                        && self.owners[first].is_none()
                        && self.fits(template, first, scope)
                    {
                        self.join(template, first);
                    }
                    has_choice
                });
            }
        }
        for ((_, set_fields), templates) in groups.into_iter().filter(|group| !group.1.is_empty()) {
            let fingerprint = Fingerprint { scope, loose: false, set_fields };
            let mut buckets = self.buckets(fingerprint, self.unpaired_candidates());
            if buckets.is_empty() {
                break;
            }
            for template in templates {
                let hash = fingerprint.of(self.element, &self.templates[template]);
                let Some(bucket) = buckets.get_mut(&hash) else { continue };
                let found = (0..bucket.len().min(self.budget + 1)).find(|place| match place {
                    0 => self.fits(template, bucket[0], scope),
                    _ => self.try_fit(template, bucket[*place], scope),
                });
                if let Some(candidate) = found.and_then(|place| bucket.remove(place)) {
                    self.join(template, candidate);
                }
            }
        }
        self
    }

    fn buckets(
        &self,
        fingerprint: Fingerprint,
        candidates: impl Iterator<Item = usize>,
    ) -> HashMap<u64, VecDeque<usize>> {
        let mut buckets: HashMap<_, VecDeque<_>> = HashMap::new();
        for candidate in candidates {
            let hash = fingerprint.of(self.element, &self.candidates[candidate]);
            buckets.entry(hash).or_default().push_back(candidate);
        }
        buckets
    }

    /// Finds the pairs that hashing misses: equal custom values with different canonical forms,
    /// and templates whose only candidate went to one that had a choice.
    fn by_search(mut self, scope: Scope, may_shift: bool) -> Self {
        if self.is_complete() || (!may_shift && self.unpaired_candidates().next().is_none()) {
            return self;
        }
        let fingerprint = Fingerprint { scope, loose: true, set_fields: 0 };
        let candidates = (0..self.owners.len()).filter(|c| may_shift || self.owners[*c].is_none());
        let buckets = self.buckets(fingerprint, candidates);
        let may_displace = may_shift && scope != Scope::Planned;
        let mut waiting: VecDeque<usize> = self.unpaired_templates().collect();
        while let Some(template) = waiting.pop_front() {
            let hash = fingerprint.of(self.element, &self.templates[template]);
            let Some(bucket) = buckets.get(&hash) else { continue };
            let depth = if may_shift { LONGEST_SHIFT } else { 0 };
            if !self.make_room(template, bucket, scope, depth, &mut Vec::new()) && may_displace {
                waiting.extend(self.displace(template, bucket, scope));
            }
        }
        self
    }

    /// Takes a candidate from a template that sets fewer fields, and returns that template. Say
    /// `{ port = 80 }` holds the prior `{ port = 80, zone = "a" }`, which is also configured as
    /// such. It would inherit the zone, and the two would become one element of the set.
    fn displace(
        &mut self,
        template: usize,
        bucket: &VecDeque<usize>,
        scope: Scope,
    ) -> Option<usize> {
        fn detail(value: &Value) -> usize {
            usize::from(!value.is_null()) + value.children().map(detail).sum::<usize>()
        }
        let own_detail = detail(&self.templates[template]);
        for &candidate in bucket.iter().take(self.budget) {
            if self.try_fit(template, candidate, scope)
                && let Some(owner) = self.owners[candidate]
                && detail(&self.templates[owner]) < own_detail
            {
                self.partners[owner] = None;
                self.join(template, candidate);
                return Some(owner);
            }
        }
        None
    }

    /// One augmenting path of a bipartite matching.
    fn make_room(
        &mut self,
        template: usize,
        bucket: &VecDeque<usize>,
        scope: Scope,
        depth: usize,
        tried: &mut Vec<usize>,
    ) -> bool {
        for &candidate in bucket {
            let owner = self.owners[candidate];
            if self.budget == 0 {
                break;
            }
            let is_taken = owner.is_some() && (depth == 0 || tried.contains(&candidate));
            if is_taken || !self.try_fit(template, candidate, scope) {
                continue;
            }
            tried.push(candidate);
            if owner.is_none_or(|owner| self.make_room(owner, bucket, scope, depth - 1, tried)) {
                self.join(template, candidate);
                return true;
            }
        }
        false
    }
}

/// The positions of the elements that mean the same as an earlier one.
pub(crate) fn duplicates(element: &Shape, items: &[Value], scope: Scope) -> Vec<usize> {
    let loose = items.len() * items.len() < SEARCH_BUDGET;
    let fingerprint = Fingerprint { scope, loose, set_fields: 0 };
    let mut seen: HashMap<u64, Vec<&Value>> = HashMap::new();
    let mut found = Vec::new();
    // An element with an unknown part in scope is not even like itself.
    let known = items.iter().enumerate().filter(|(_, item)| equivalent(element, item, item, scope));
    for (position, item) in known {
        let earlier = seen.entry(fingerprint.of(element, item)).or_default();
        if earlier.iter().any(|earlier| equivalent(element, earlier, item, scope)) {
            found.push(position);
        } else {
            earlier.push(item);
        }
    }
    found
}
