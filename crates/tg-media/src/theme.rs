//! The colours. Those of data are based on Okabe and Ito's, which suit colour blindness.

/// An sRGB colour and its opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
    }

    /// The same colour with this opacity, from 0 to 1.
    pub fn opacity(self, opacity: f32) -> Self {
        let [r, g, b, _] = self.0;
        Self([r, g, b, (opacity * 255.0) as u8])
    }

    /// The colour `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
        let mix = |a: u8, b: u8| f32::from(a) + (f32::from(b) - f32::from(a)) * share;
        Self(std::array::from_fn(|channel| mix(self.0[channel], other.0[channel]).round() as u8))
    }

    /// As it would look on a panel at this opacity. Opaque colours are quicker to paint.
    pub fn faded(self, opacity: f32) -> Self {
        PANEL.towards(self, opacity)
    }

    /// The colour `share` of the way along evenly spaced `stops`.
    pub fn along(stops: &[Self], share: f32) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let below = (place as usize).min(stops.len() - 2);
        stops[below].towards(stops[below + 1], place - below as f32)
    }
}

/// Behind the panels.
pub const PAGE: Colour = Colour::hex(0x0d1219);
/// A panel.
pub const PANEL: Colour = Colour::hex(0x161e29);
/// The sky.
pub const SKY: Colour = Colour::hex(0x182b42);
/// The ground.
pub const LAND: Colour = Colour::hex(0x1f3a33);
/// Grid lines and empty bars.
pub const GRID: Colour = Colour::hex(0x283444);
/// Pipes and structure.
pub const STEEL: Colour = Colour::hex(0x566578);
/// The walls of vessels.
pub const WALL: Colour = Colour::hex(0x9aa9bc);
/// Labels.
pub const MUTED: Colour = Colour::hex(0xa7b4c5);
/// Values and titles.
pub const INK: Colour = Colour::hex(0xeef2f7);
/// Water, and the first quantity of a chart.
pub const BLUE: Colour = Colour::hex(0x56b4e9);
/// Heat, and the second quantity of a chart.
pub const AMBER: Colour = Colour::hex(0xe69f00);
/// The third quantity of a chart.
pub const GREEN: Colour = Colour::hex(0x1fbf92);
/// The fourth quantity of a chart.
pub const YELLOW: Colour = Colour::hex(0xf0e442);
/// Trips.
pub const TRIP: Colour = Colour::hex(0xf2703a);
/// What the controller cannot see.
pub const HIDDEN: Colour = Colour::hex(0xd99bd0);
/// Targets, which are also dashed.
pub const TARGET: Colour = INK;
/// The quantities of one chart, in order.
pub const SERIES: [Colour; 7] =
    [BLUE, AMBER, GREEN, YELLOW, MUTED, Colour::hex(0xcc79a7), Colour::hex(0x5a7fe0)];

/// From dull red to white heat, brightening all the way.
pub fn glow(share: f32) -> Colour {
    Colour::along(&[0x3a2430, 0x8a2f2a, 0xd95f1e, 0xf5a933, 0xffefb8].map(Colour::hex), share)
}

/// From cold blue through grey to warm orange.
pub fn warmth(share: f32) -> Colour {
    Colour::along(&[0x1f4f86, 0x3f84b5, 0x8496a0, 0xcf9550, 0xd9622b].map(Colour::hex), share)
}
