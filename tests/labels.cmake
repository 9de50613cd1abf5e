# Gives each test one label, as in `tests/run -L quick`.
#
#   gpu    These tests need a GPU.
#   slow   These take more than about two seconds each on two cores.
#   quick  All the others. Together they take about two minutes on two cores, with -j2.
set(gpu_tests *Gpu*)
set(slow_tests
  Adults.* Agreement.* Criticality.Flux* Criticality.Soods* Criticality.Splitting* Ctdi.A* Ctdi.OneTube* Databases.*
  DatabaseSources.*
  EachSample.* Errors.* Family.NoShape* Family.Tracks* FamilyDoses.* IcrpFiles.Raw* Identity.* ImageComparison.*
  Install.* Library.TheExample* Light.Mc* Light.Mmc* Light.VanDeHulst* LocalMajorants.Primaries* Manual.* Memory.*
  ReadyProtocols.* ReferenceCases.* Resume.* ScannerCommand.* Setup.TheCouch* Slurm.* Studies.AreTheSame*
  ClinicalReaders.Damaged* ClinicalReaders.FilesPast*
  Transport.Estimators* Transport.Primaries* Validate.* ValidateCommand.*
  Compton.EnergyHasTheMean* Executors.VarianceReduction* Light.TimOs* Majorants.HoldWherever* PatientDatabases.*
  Precision.StopsSoon* Privacy.NoStudy* ProjectionFiles.NeedNoMore* ScanPlacement.EachReady* Sweeps.CasesThatShare*
  Sweeps.SerialRanks* HeadToBodyRatio.* BuiltInScanners.AScanOf* BuiltInScanners.AResultSays*
  BuiltInScanners.PredictAValue* BuiltInScanners.TheFlash* ScannerTables.SayWhere* FilterScatterDoses.MatchABowtie*
  ExportCommand.WritesADeck* RecordedCurrents.* JointRun.StopsAt* JointRun.Resumes* RandomPatients.*
  EnhancedCt.Kidneys* EnhancedCt.TissueDose* EnhancedCt.TheTissueDoses*
  PeoplesDoses.* ReferenceDoses.* ReferenceAnatomy.* FetalDoses.* Pregnancies.* ShieldedDoses.* DeckSource.Sends*
  HighEnergyDoses.* LightInterfaces.* ProjectionDoses.* SlabLattice.Has* IcrpFamily.* MeshDoses.* ExamDoses.* ExamsCommand.* ChestMaps.* DistantOrgans.* CutAdults.* CutChest.* WholeBodies.*)
list(JOIN slow_tests ":" slow_tests)

set(filter_gpu "${gpu_tests}")
set(filter_slow "${slow_tests}-${gpu_tests}")
set(filter_quick "-${slow_tests}:${gpu_tests}")
foreach(label quick slow gpu)
  gtest_discover_tests(kerma_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 TEST_FILTER "${filter_${label}}"
                       PROPERTIES TIMEOUT 900 LABELS ${label})
endforeach()
