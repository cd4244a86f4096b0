//! Points, rectangles and outlines, in pixels from the top left.

use tiny_skia::{Path, PathBuilder, Rect, Transform};

/// A position, rightwards and downwards.
pub type Point = [f32; 2];

/// A rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its left edge.
    pub left: f32,
    /// Its top edge.
    pub top: f32,
    /// Its right edge.
    pub right: f32,
    /// Its bottom edge.
    pub bottom: f32,
}

/// The rectangle with these edges.
pub const fn area(left: f32, top: f32, right: f32, bottom: f32) -> Area {
    Area { left, top, right, bottom }
}

impl Area {
    /// Its width.
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    /// Its height.
    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// The place `share` of the way across it, and no further than its edges.
    pub fn x(self, share: f32) -> f32 {
        self.left + self.width() * share.clamp(0.0, 1.0)
    }

    /// The place `share` of the way up it, and no further than its edges.
    pub fn y(self, share: f32) -> f32 {
        self.bottom - self.height() * share.clamp(0.0, 1.0)
    }

    /// Its centre.
    pub fn centre(self) -> Point {
        [self.x(0.5), self.y(0.5)]
    }

    /// What is left inside a margin.
    pub fn inset(self, margin: f32) -> Self {
        area(self.left + margin, self.top + margin, self.right - margin, self.bottom - margin)
    }

    /// Its lowest `share`.
    pub fn filled(self, share: f32) -> Self {
        Self { top: self.y(share), ..self }
    }

    /// Whether the point is inside it.
    pub fn contains(self, [x, y]: Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    /// The point inside it that is nearest to this one.
    pub fn nearest(self, [x, y]: Point) -> Point {
        [x.clamp(self.left, self.right), y.clamp(self.top, self.bottom)]
    }

    /// Whether the two have any point in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// It, with corners of this radius.
    pub fn rounded(self, radius: f32) -> Shape {
        let Self { left, top, right, bottom } = self;
        let r = radius.min(self.width() / 2.0).min(self.height() / 2.0);
        // A cubic with its handles this far from the corner is a quarter circle.
        let h = r * 0.4477;
        let mut path = PathBuilder::new();
        path.move_to(left + r, top);
        path.line_to(right - r, top);
        path.cubic_to(right - h, top, right, top + h, right, top + r);
        path.line_to(right, bottom - r);
        path.cubic_to(right, bottom - h, right - h, bottom, right - r, bottom);
        path.line_to(left + r, bottom);
        path.cubic_to(left + h, bottom, left, bottom - h, left, bottom - r);
        path.line_to(left, top + r);
        path.cubic_to(left, top + h, left + h, top, left + r, top);
        path.close();
        Shape(path.finish())
    }
}

/// An outline to fill or to stroke. One with a coordinate that is not finite draws nothing.
#[derive(Clone, Debug)]
pub struct Shape(pub(super) Option<Path>);

impl Shape {
    /// The open line through `points`.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self(through(points).finish())
    }

    /// The closed line through `points`.
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        let mut path = through(points);
        path.close();
        Self(path.finish())
    }

    /// A circle.
    pub fn circle(centre: Point, radius: f32) -> Self {
        Self::ellipse(centre, [radius; 2])
    }

    /// An ellipse with these half axes.
    pub fn ellipse([x, y]: Point, [a, b]: [f32; 2]) -> Self {
        Self(Rect::from_ltrb(x - a, y - b, x + a, y + b).and_then(PathBuilder::from_oval))
    }

    /// It, scaled about the origin, turned anticlockwise by `angle` radians, and moved to a point.
    pub fn placed(self, [x, y]: Point, angle: f32, scale: f32) -> Self {
        let turn = Transform::from_rotate(-angle.to_degrees());
        let transform = turn.pre_scale(scale, scale).post_translate(x, y);
        Self(self.0.and_then(|path| path.transform(transform)))
    }
}

impl From<Area> for Shape {
    fn from(a: Area) -> Self {
        Self(Rect::from_ltrb(a.left, a.top, a.right, a.bottom).map(PathBuilder::from_rect))
    }
}

fn through(points: impl IntoIterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for [x, y] in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}
