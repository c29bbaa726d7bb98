//! Colour quantisation: repeatedly splits the cluster with the largest error, and then refines with k-means.

use std::cmp::Reverse;

use glam::{DVec3, IVec3};

/// Colours are merged until no more than this many are left to cluster.
const MAX_SAMPLES: usize = 1 << 15;
const K_MEANS_PASSES: usize = 8;

/// Each opaque colour and how many pixels have it, sorted by colour.
pub(super) type Histogram = Vec<([u8; 3], u64)>;

pub(super) fn histogram(pixels: impl Iterator<Item = [u8; 4]>) -> Histogram {
    let mut runs = Histogram::new();
    for [r, g, b, _] in pixels.filter(|pixel| pixel[3] != 0) {
        match runs.last_mut() {
            Some((color, count)) if *color == [r, g, b] => *count += 1,
            _ => runs.push(([r, g, b], 1)),
        }
    }
    merged(runs)
}

/// Sorts the entries, and adds up those of one colour.
pub(super) fn merged(mut entries: Histogram) -> Histogram {
    entries.sort_unstable_by_key(|&([r, g, b], _)| u32::from_be_bytes([0, r, g, b]));
    entries
        .chunk_by(|one, other| one.0 == other.0)
        .map(|same| (same[0].0, same.iter().map(|(_, count)| count).sum()))
        .collect()
}

/// Adds up histograms. It sorts only once it has doubled, so many small frames cost no more than a few large ones.
#[derive(Default)]
pub(super) struct Tally {
    entries: Histogram,
    sorted: usize,
}

impl Tally {
    pub fn add(&mut self, histogram: Histogram) {
        self.entries.extend(histogram);
        if self.entries.len() > 2 * self.sorted {
            self.total();
        }
    }

    pub fn total(&mut self) -> &Histogram {
        if self.entries.len() > self.sorted {
            self.entries = merged(std::mem::take(&mut self.entries));
            self.sorted = self.entries.len();
        }
        &self.entries
    }
}

pub(super) fn vector(color: [u8; 3]) -> IVec3 {
    color.map(i32::from).into()
}

/// Finds the nearest of some colours.
pub(super) struct Search {
    /// Each colour and its position, sorted by the sum of its channels.
    sorted: Vec<(IVec3, usize)>,
}

impl Search {
    pub fn new(colors: &[[u8; 3]]) -> Self {
        let mut sorted: Vec<_> = colors.iter().copied().map(vector).zip(0..).collect();
        sorted.sort_by_key(|(color, _)| color.element_sum());
        Self { sorted }
    }

    /// The position of the nearest colour, and its squared distance.
    pub fn nearest(&self, target: IVec3) -> (usize, i32) {
        let sum = target.element_sum();
        let (darker, lighter) =
            self.sorted.split_at(self.sorted.partition_point(|(color, _)| color.element_sum() < sum));
        let mut best = (0, i32::MAX / 3);
        // Sums that differ by d mean a squared distance of d * d / 3 or more, so the search can stop there.
        let mut is_worth_trying = |&(color, position): &(IVec3, usize)| {
            best = std::cmp::min_by_key(best, (position, color.distance_squared(target)), |&(_, distance)| distance);
            (color.element_sum() - sum).pow(2) < 3 * best.1
        };
        for entry in lighter {
            if !is_worth_trying(entry) {
                break;
            }
        }
        for entry in darker.iter().rev() {
            if !is_worth_trying(entry) {
                break;
            }
        }
        best
    }
}

/// A weighted colour, or the sum of several.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sum: DVec3,
    squares: f64,
}

impl Moments {
    fn of(&(color, count): &([u8; 3], u64)) -> Self {
        let color = vector(color).as_dvec3();
        let weight = count as f64;
        Self { weight, sum: color * weight, squares: color.length_squared() * weight }
    }

    fn plus(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }

    fn total<'a>(samples: impl IntoIterator<Item = &'a Self>) -> Self {
        samples.into_iter().copied().fold(Self::default(), Self::plus)
    }

    fn mean(self) -> [u8; 3] {
        (self.sum / self.weight).to_array().map(|channel| (channel + 0.5) as u8)
    }

    /// The sum of the squared distances from the mean.
    fn error(self) -> f64 {
        self.squares - self.sum.length_squared() / self.weight
    }
}

/// At most `count` colours for the histogram, the most used first. They are exact if that many are enough.
pub(super) fn colors(histogram: &Histogram, count: usize) -> Vec<[u8; 3]> {
    let mut by_use = histogram.clone();
    if histogram.len() <= count {
        by_use.sort_by_key(|&(_, count)| Reverse(count));
        return by_use.into_iter().map(|(color, _)| color).collect();
    }
    // Flat areas keep their colours exactly, so that they match the web page around them.
    let pixels: u64 = histogram.iter().map(|(_, count)| count).sum();
    let least_share = (count as u64 * 2 / 5).min(100);
    let flat: Vec<_> =
        by_use.extract_if(.., |(_, count)| *count * least_share > pixels).map(|(color, _)| color).collect();
    let mut samples = samples(by_use);
    let mut colors = [&flat[..], &split(&mut samples, count - flat.len())].concat();
    for _ in 0..K_MEANS_PASSES {
        let search = Search::new(&colors);
        let mut clusters = vec![Moments::default(); colors.len()];
        for sample in &samples {
            let cluster = &mut clusters[search.nearest(vector(sample.mean())).0];
            *cluster = cluster.plus(*sample);
        }
        let moving = colors.iter_mut().zip(clusters).skip(flat.len()).filter(|(_, cluster)| cluster.weight > 0.0);
        for (color, cluster) in moving {
            *color = cluster.mean();
        }
    }
    colors
}

/// The histogram's colours, merged by dropping as few of their low bits as it takes.
fn samples(mut histogram: Histogram) -> Vec<Moments> {
    let mut samples = Vec::new();
    for shift in 0..8 {
        let cell = |entry: &([u8; 3], u64)| entry.0.map(|channel| channel >> shift);
        histogram.sort_unstable_by_key(cell);
        let cells = histogram.chunk_by(|one, other| cell(one) == cell(other));
        samples = cells.map(|cell| cell.iter().map(Moments::of).fold(Moments::default(), Moments::plus)).collect();
        if samples.len() <= MAX_SAMPLES {
            break;
        }
    }
    samples
}

/// The means of up to `count` clusters.
fn split(samples: &mut [Moments], count: usize) -> Vec<[u8; 3]> {
    let mut clusters = vec![(Moments::total(&*samples), samples)];
    while clusters.len() < count {
        let splittable = clusters.iter().enumerate().filter(|(_, (_, members))| members.len() > 1);
        let Some((worst, _)) = splittable.max_by(|one, other| one.1.0.error().total_cmp(&other.1.0.error())) else {
            break;
        };
        let (total, members) = clusters.swap_remove(worst);
        let sort = |members: &mut [Moments], axis: usize| members.sort_by_cached_key(|member| member.mean()[axis]);
        // The best cut along each axis is the one that leaves the means furthest apart, by weight.
        let cuts = (0..3).filter_map(|axis| {
            sort(members, axis);
            let gains = members[..members.len() - 1].iter().scan(Moments::default(), |low, member| {
                *low = low.plus(*member);
                Some(
                    low.sum.length_squared() / low.weight
                        + (total.sum - low.sum).length_squared() / (total.weight - low.weight),
                )
            });
            gains.zip(1..).max_by(|one, other| one.0.total_cmp(&other.0)).map(|(gain, at)| (gain, axis, at))
        });
        let (_, axis, at) = cuts.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((0.0, 0, 1));
        sort(members, axis);
        let (low, high) = members.split_at_mut(at);
        clusters.extend([low, high].map(|members| (Moments::total(&*members), members)));
    }
    clusters.into_iter().map(|(total, _)| total.mean()).collect()
}
