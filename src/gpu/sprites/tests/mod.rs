mod modules;
mod pipelines;
mod translation;
mod twins;
