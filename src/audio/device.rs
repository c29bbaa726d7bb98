//! The default audio device, in builds that have a backend for one.

pub(super) use imp::Device;

#[cfg(any(feature = "alsa", windows, target_os = "macos"))]
mod imp {
    use kira::backend::cpal::CpalBackend;
    use kira::track::MainTrackHandle;
    use kira::{AudioManager, AudioManagerSettings};

    pub struct Device(AudioManager<CpalBackend>);

    impl Device {
        pub fn open() -> Result<Self, String> {
            let manager = AudioManager::new(AudioManagerSettings::default());
            manager.map(Self).map_err(|cause| format!("cannot open an audio device: {cause}"))
        }

        pub fn track(&mut self) -> &mut MainTrackHandle {
            self.0.main_track()
        }
    }
}

#[cfg(not(any(feature = "alsa", windows, target_os = "macos")))]
mod imp {
    pub enum Device {}

    impl Device {
        pub fn open() -> Result<Self, String> {
            Err("kineograph was built without its feature `alsa`, which needs libasound2-dev".to_owned())
        }

        pub fn track(&mut self) -> &mut kira::track::MainTrackHandle {
            match *self {}
        }
    }
}
