// usage: Bench REPOSITORY [--check] [WORKLOAD...]
using Bramble.Bench;

return Harness.Run(args, ("callbacks", game => new Callbacks(game)), ("batches", Batches.For));
