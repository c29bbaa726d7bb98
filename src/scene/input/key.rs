//! The keys and buttons that a scene can ask about.

/// Declares [`Key`], and beside it the map from winit's codes, so that the two cannot drift apart.
macro_rules! keys {
    ($($key:ident $(= $code:ident $(=> $merged:ident)?)?),+ $(,)?) => {
        /// A key, named for its place on a US keyboard whatever the layout, or a mouse button.
        ///
        /// A modifier of one side, or a key of the number pad, also counts as its merged key: `ShiftLeft` as `Shift`,
        /// and `Numpad1` as `Digit1`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("`", stringify!($key), "`.")] $key,)+
        }

        impl Key {
            /// The merged key that this key also counts as, or the key itself if there is none.
            pub fn merged(self) -> Self {
                match self {
                    $($($(Self::$key => Self::$merged,)?)?)+
                    other => other,
                }
            }

            pub(super) fn counts_as(self, key: Self) -> bool {
                self == key || self.merged() == key
            }
        }

        /// Matches a value of `$codes`, which has the names of the W3C's key codes, to an `Option<Key>`.
        #[cfg(feature = "winit")]
        macro_rules! key_from_code {
            ($codes:ident, $value:expr) => {
                match $value {
                    $($($codes::$code => Some($crate::Key::$key),)?)+
                    _ => None,
                }
            };
        }
        #[cfg(feature = "winit")]
        pub(crate) use key_from_code;
    };
}

keys! {
    A = KeyA, B = KeyB, C = KeyC, D = KeyD, E = KeyE, F = KeyF, G = KeyG, H = KeyH, I = KeyI, J = KeyJ,
    K = KeyK, L = KeyL, M = KeyM, N = KeyN, O = KeyO, P = KeyP, Q = KeyQ, R = KeyR, S = KeyS, T = KeyT,
    U = KeyU, V = KeyV, W = KeyW, X = KeyX, Y = KeyY, Z = KeyZ,
    Digit0 = Digit0, Digit1 = Digit1, Digit2 = Digit2, Digit3 = Digit3, Digit4 = Digit4,
    Digit5 = Digit5, Digit6 = Digit6, Digit7 = Digit7, Digit8 = Digit8, Digit9 = Digit9,
    F1 = F1, F2 = F2, F3 = F3, F4 = F4, F5 = F5, F6 = F6, F7 = F7, F8 = F8, F9 = F9, F10 = F10, F11 = F11, F12 = F12,
    Left = ArrowLeft, Right = ArrowRight, Up = ArrowUp, Down = ArrowDown,
    Space = Space, Enter = Enter, Escape = Escape, Tab = Tab, Backspace = Backspace,
    Insert = Insert, Delete = Delete, Home = Home, End = End, PageUp = PageUp, PageDown = PageDown,
    Shift, Control, Alt,
    Minus = Minus, Equal = Equal, Comma = Comma, Period = Period, Slash = Slash,
    Backslash = Backslash, Semicolon = Semicolon, Quote = Quote, Backquote = Backquote,
    BracketLeft = BracketLeft, BracketRight = BracketRight,
    MouseLeft, MouseRight, MouseMiddle,
    ShiftLeft = ShiftLeft => Shift, ShiftRight = ShiftRight => Shift,
    ControlLeft = ControlLeft => Control, ControlRight = ControlRight => Control,
    AltLeft = AltLeft => Alt, AltRight = AltRight => Alt,
    Super, SuperLeft = SuperLeft => Super, SuperRight = SuperRight => Super,
    Numpad0 = Numpad0 => Digit0, Numpad1 = Numpad1 => Digit1, Numpad2 = Numpad2 => Digit2, Numpad3 = Numpad3 => Digit3,
    Numpad4 = Numpad4 => Digit4, Numpad5 = Numpad5 => Digit5, Numpad6 = Numpad6 => Digit6, Numpad7 = Numpad7 => Digit7,
    Numpad8 = Numpad8 => Digit8, Numpad9 = Numpad9 => Digit9,
    NumpadEnter = NumpadEnter => Enter, NumpadSubtract = NumpadSubtract => Minus, NumpadAdd = NumpadAdd => Equal,
    NumpadMultiply = NumpadMultiply, NumpadDivide = NumpadDivide, NumpadDecimal = NumpadDecimal,
}
