"""Arrays and images become the right phantom, and a script can edit one."""

import itertools
import os

import nibabel
import numpy as np
import pandas as pd
import pytest
import SimpleITK
from conftest import IMAGES, command, doses_of

import kerma

TABLE = pd.DataFrame(
    {"name": ["air", "water", "left"], "density_g_cm3": [0.0012, 1, 1], "H": [0, 0.112, 0.112], "O": [1, 0.888, 0.888]}
).rename_axis("id")
VOXEL_MM = (8, 7, 10)
SHORT_SCAN = {"scan.range": [20, -20], "scan.table": False}


def asymmetric_labels():
    """Returns a block with a marker at its left, its back and its top."""
    labels = np.zeros((6, 9, 14), np.uint8)
    labels[1:-1, 1:-1, 1:-1] = 1
    labels[4, 6:8, 10:13] = 2
    return labels


def of_array(labels):
    return kerma.Phantom(labels=labels, voxel_mm=VOXEL_MM, table=TABLE)


def unaligned(labels):
    records = np.zeros(labels.shape, [("flag", "u1"), ("label", "<u4")])
    records["label"] = labels
    return records["label"]


LAYOUTS = {
    "C": lambda labels: labels,
    "Fortran": np.asfortranarray,
    "reversed": lambda labels: labels[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "every other": lambda labels: np.repeat(np.repeat(labels, 2, 2), 3, 0)[::3, :, ::2],
    "permuted": lambda labels: labels.transpose(1, 2, 0).copy().transpose(2, 0, 1),
}
TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "g", ">i2", ">u4", ">f8"]


def test_any_layout_and_type_gives_one_phantom():
    labels = asymmetric_labels()
    arrays = [layout(labels.astype(kind)) for layout, kind in itertools.product(LAYOUTS.values(), TYPES)]
    phantoms = [of_array(array) for array in (*arrays, unaligned(labels), np.ma.array(labels))]
    assert len({phantom.digest for phantom in phantoms}) == 1
    np.testing.assert_array_equal(phantoms[-1].labels, labels)
    assert phantoms[0].labels.voxel_mm == VOXEL_MM and phantoms[0].digest != of_array(labels[::-1]).digest
    np.testing.assert_array_equal(of_array(labels == 1).labels, labels == 1)
    np.testing.assert_array_equal(of_array(np.broadcast_to(labels[4], labels.shape)).labels[0], labels[4])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (np.full((2, 2, 2), -1), "a voxel holds -1"),
        (np.full((2, 2, 2), 0.5), "a voxel holds 0.5"),
        (np.full((2, 2, 2), np.nan), "a voxel holds nan"),
        (np.full((2, 2, 2), 2**16), "from 0 to 65535"),
        (np.full((2, 2, 2), 9), "no row for label 9"),
        (np.zeros((2, 2, 2), complex), "complex128"),
        (np.zeros((2, 2, 2), object), "object"),
        (np.full((2, 2, 2), "1"), "<U1"),
        (np.zeros((2, 2)), "2 dimensions"),
        (np.zeros((2, 2, 2, 2)), "4 dimensions"),
        (np.zeros((2, 0, 2)), "not an array's size"),
        (np.ma.masked_equal(asymmetric_labels(), 2), "masked voxels"),
        (np.broadcast_to(0, (10**4,) * 3), "past the limit"),
    ],
)
def test_a_bad_array_is_refused_by_its_cause(labels, message):
    with pytest.raises(kerma.InputError, match=message):
        of_array(labels)


def test_an_array_without_a_place_is_refused():
    labels, ct = asymmetric_labels(), nibabel.load(IMAGES / "ct.nii.gz")
    for keys, message in (
        ({"labels": labels, "table": TABLE}, "needs voxel_mm"),
        ({"labels": labels, "table": TABLE, "voxel_mm": [1, -1, 1]}, "not above 0"),
        ({"labels": labels, "table": TABLE, "voxel_mm": [1, 1]}, "or three for x, y and z"),
        ({"labels": labels, "ct": ct}, "cannot be matched"),
        ({"labels": labels, "ct": labels.T, "voxel_mm": 1}, "differ in shape"),
        ({"labels": of_array(labels).labels.T, "table": TABLE}, "needs voxel_mm"),
        ({"labels": labels, "voxel_mm": 1, "table": ct}, "an image can only be"),
    ):
        with pytest.raises(kerma.InputError, match=message):
            kerma.Phantom(**keys)


ORIENTATIONS = ["LPS", "RAS", "LAI", "PIR", "SRA", "ALS"]


def oriented_by_nibabel(letters):
    """Returns the block in these axes. The image is made in NIfTI's own terms, without kerma's help."""
    image = nibabel.Nifti1Image(
        asymmetric_labels().T, np.array([[-8, 0, 0, 30], [0, -7, 0, 20], [0, 0, 10, 5], [0, 0, 0, 1]])
    )
    orientations = nibabel.orientations
    return image.as_reoriented(orientations.ornt_transform(*map(orientations.axcodes2ornt, ("LPS", letters))))


def oriented_by_simpleitk(letters):
    image = SimpleITK.GetImageFromArray(asymmetric_labels())
    image.SetSpacing(VOXEL_MM)
    image.SetOrigin((-30, -20, 5))
    return SimpleITK.DICOMOrient(image, letters)


@pytest.mark.parametrize("letters", ORIENTATIONS)
@pytest.mark.parametrize("oriented", [oriented_by_nibabel, oriented_by_simpleitk])
def test_an_image_keeps_its_left_and_right(oriented, letters):
    labels = kerma.Phantom(labels=oriented(letters), table=TABLE).labels
    np.testing.assert_array_equal(labels, asymmetric_labels())
    np.testing.assert_allclose([labels.voxel_mm, labels.first_centre_mm], [VOXEL_MM, (-30, -20, 5)])
    for image in (labels.to_nibabel(), labels.to_simpleitk()):
        again = kerma.Phantom(labels=image, table=TABLE).labels
        assert np.array_equal(again, labels) and again.geometry == labels.geometry


def test_a_beam_from_the_left_meets_the_left_first():
    def dose(direction):
        beam = {"direction": [direction, 0, 0], "spectrum": {"energy_keV": 30}}
        body = kerma.Phantom(labels=oriented_by_nibabel("RAS"), table=TABLE)
        return kerma.run({"phantom": body, "beam": beam}, histories=5e4).organs.loc["left", "dose_pGy_per_photon"]

    assert dose(-1) > 4 * dose(1)


def test_a_header_without_directions_or_in_metres_reads_as_its_file():
    plain = nibabel.Nifti1Image(asymmetric_labels().T, None)
    plain.header.set_zooms(np.divide(VOXEL_MM, 1000))
    plain.header.set_xyzt_units("meter")
    plain.to_filename("plain.nii")
    with pytest.warns(kerma.KermaWarning, match="gives no orientation"):
        labels = kerma.Phantom(labels=nibabel.load("plain.nii"), table=TABLE).labels
    of_file = kerma.Phantom(labels="plain.nii", table=TABLE).labels
    np.testing.assert_array_equal(labels, of_file)
    np.testing.assert_allclose(list(labels.geometry.values()), list(of_file.geometry.values()), rtol=1e-6)


@pytest.mark.parametrize("read", [nibabel.load, SimpleITK.ReadImage])
def test_a_ct_in_memory_has_the_doses_of_its_files(read):
    files = {"ct": IMAGES / "ct.nii.gz", "labels": IMAGES / "labels.nii.gz"}
    names = IMAGES / "names.csv"
    of_files = doses_of(kerma.Phantom(**files, names=names), **SHORT_SCAN)
    images = {key: read(path) for key, path in files.items()}
    assert doses_of({**images, "names": pd.read_csv(names)}, **SHORT_SCAN).equals(of_files)
    assert of_files.loc["liver", "mass_g"] == pytest.approx(254.9, abs=0.1)


def test_totalsegmentators_names_are_read_from_nibabels_header(shared):
    ct = shared / "patients/totalseg_example_ct.nii.gz"
    labels = shared / "phantoms/formats/nifti/example_seg_fast_force_split.nii.gz"
    in_memory = kerma.Phantom(nibabel.load(ct), labels=nibabel.load(labels), sex="male")
    of_files = doses_of(kerma.Phantom(ct, labels=labels, sex="male"), "abdomen")
    assert doses_of(in_memory, "abdomen").equals(of_files) and "brain" in of_files.index
    # An edit sees the images alone, and the body beyond them is added again.
    assert in_memory.labels.shape == (112, 101, 122)
    assert doses_of(in_memory.replace(table=in_memory.table), "abdomen").equals(of_files)


@pytest.fixture(scope="module")
def woman():
    return kerma.Phantom("adult-female", arms="up", voxel_mm=8)


def test_an_edit_that_changes_nothing_keeps_every_dose(woman):
    edited = woman.replace(labels=np.asfortranarray(woman.labels), table=woman.table)
    first, second = (kerma.run("chest", phantom=body, histories=1e5) for body in (woman, edited))
    assert first.organs.equals(second.organs) and first.notes == second.notes
    assert first.summary["effective_dose"] == second.summary["effective_dose"]


def test_padding_moves_neither_the_axis_nor_the_table(woman):
    first, second = (kerma.run("chest", phantom=body, histories=1e6) for body in (woman, woman.padded(12)))
    assert second.summary["axis_y"] == pytest.approx(first.summary["axis_y"])
    table_eV = [one.labels.query("name.str.contains('table')")["energy_eV_per_photon"].sum() for one in (first, second)]
    assert table_eV[1] == pytest.approx(table_eV[0], rel=0.02) and table_eV[0] > 0
    assert second.summary["effective_dose"] == pytest.approx(first.summary["effective_dose"], rel=0.015)


def test_a_changed_density_changes_the_mass(woman):
    table = woman.table
    table.loc[table["name"].str.startswith("lung"), "density_g_cm3"] *= 2
    ratios = doses_of(woman.replace(table=table))["mass_g"] / doses_of(woman)["mass_g"]
    assert ratios["lungs"] == pytest.approx(2) and ratios["liver"] == 1


def test_a_painted_sheet_attenuates_as_its_material_should():
    # A narrow beam of 60 keV passes 8 mm of lead at 0.25 g/cm3. NIST gives 5.021 cm2/g for it.
    water = of_array(asymmetric_labels()).padded(30)
    x, y, z = water.labels.centres_mm()
    sheet = (x == x.min()) & (abs(y) < 30) & (abs(z) < 30)
    shielded = water.paint(sheet, "shield:sheet", {"formula": "Pb", "density_g_cm3": 0.25})
    beam = {"direction": [1, 0, 0], "spectrum": {"energy_keV": 60}}
    bare, behind = (kerma.run({"phantom": body, "beam": beam}, histories=2e6) for body in (water, shielded))
    ratio = behind.organs.loc["water", "dose_pGy_per_photon"] / bare.organs.loc["water", "dose_pGy_per_photon"]
    assert ratio == pytest.approx(np.exp(-5.021 * 0.25 * 0.8), rel=0.05)
    assert list(behind.organs.index) == ["water", "left"] and "shield:sheet" in set(behind.labels["name"])


def test_painting_a_ct_sets_the_density_of_those_voxels_alone():
    ct = kerma.Phantom(IMAGES / "ct.nii.gz", labels=IMAGES / "labels.nii.gz", names=IMAGES / "names.csv")
    where = np.zeros(ct.labels.shape, bool)
    where[5, 16, 17:19] = True
    painted = ct.paint(where, "clip", "Ti")
    np.testing.assert_array_equal(painted.densities[~where], ct.densities[~where])
    assert doses_of(painted, **SHORT_SCAN).loc["clip", "mass_g"] == pytest.approx(2 * 0.56 * 4.54, rel=2e-3)
    table = ct.table
    table.loc[table["name"] == "liver", "density_g_cm3"] *= 1.5
    liver = ct.labels == table.index[table["name"] == "liver"][0]
    np.testing.assert_allclose(ct.replace(table=table).densities[liver], 1.5 * ct.densities[liver], rtol=3e-4)
    np.testing.assert_array_equal(ct.replace(densities=ct.densities / 2).densities, ct.densities / 2)
    np.testing.assert_array_equal(ct.padded(2).densities[:, 2:-2, 2:-2], ct.densities)


def test_an_edited_body_is_not_scanned_with_other_arms_than_its_original():
    down = kerma.Phantom("adult-female", voxel_mm=10)
    with pytest.raises(kerma.InputError, match="edited with its arms down"):
        doses_of(down.padded(0).padded(0))
    assert doses_of(down.padded(0), "head").equals(doses_of(down, "head"))
    kept = down.replace(arms="down")
    assert doses_of(kept.padded(0)).equals(doses_of(kept))


def test_a_cropped_body_has_no_effective_dose(woman):
    labels = woman.labels
    upper = kerma.Volume(labels[140:], labels.voxel_mm, np.add(labels.first_centre_mm, (0, 0, 140 * 8)))
    result = kerma.run("chest", phantom=woman.replace(labels=upper), histories=2e4)
    assert "truncated" in result.organs.loc["muscle", "flags"] and "effective_dose" not in result.summary


def test_painting_mistakes_are_not_silent(woman):
    sheet = np.zeros(woman.labels.shape, bool)
    sheet[160, 0] = True
    with pytest.warns(kerma.KermaWarning, match="joins the organ 'breast'"):
        woman.paint(sheet, "breast", "Bi")
    assert "shield:x" in set(woman.paint(sheet, "Shield:x", "Bi").table["name"])
    with pytest.raises(kerma.InputError, match="replaces only gas"):
        woman.paint(woman.densities > 1.5, "shield:x", "Bi")
    with pytest.warns(kerma.KermaWarning, match="stored with its arms down"):
        kerma.Phantom("adult-female", voxel_mm=10).save("down.h5")


def test_a_ct_in_the_wrong_order_of_axes_is_warned_of():
    numbers = SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(IMAGES / "ct.nii.gz"))
    for array, is_wrong in ((numbers, False), (numbers.T, True)):
        result = kerma.run("chest", phantom={"ct": array, "voxel_mm": 8}, histories=1e3, set=SHORT_SCAN)
        assert any("wrong order" in warning for warning in result.warnings) == is_wrong


def test_a_phantom_is_never_taken_from_a_changed_file():
    image = nibabel.load(IMAGES / "ct.nii.gz")
    image.to_filename("ct.nii")
    patient = kerma.Phantom("ct.nii")
    doses = doses_of(patient, **SHORT_SCAN)
    nibabel.Nifti1Image(image.get_fdata(), image.affine * 2).to_filename("ct.nii")
    for use in (
        lambda: patient.replace(sex="male"),
        lambda: kerma.run("chest", set={"phantom": patient}),
        lambda: kerma.sweep({"protocol": "chest", "vary": {"phantom": [patient]}}),
    ):
        with pytest.raises(kerma.InputError, match="has changed since"):
            use()
    os.remove("ct.nii")
    patient.save("patient.h5")
    assert doses_of(patient, **SHORT_SCAN).equals(doses) and doses_of("patient.h5", **SHORT_SCAN).equals(doses)


def test_a_saved_phantom_serves_the_command(woman):
    edited = woman.paint(woman.labels == woman.table.index[woman.table["name"] == "thyroid"][0], "thyroid", "Ti")
    edited.save("edited.h5")
    command("run chest --phantom edited.h5 --histories 1e5 --out out")
    assert kerma.load("out").organs["dose_mGy"].equals(doses_of(edited)["dose_mGy"])
    with pytest.raises(kerma.InputError, match="exists"):
        woman.save("edited.h5")


def test_a_phantom_is_apart_from_the_array_that_it_came_from():
    labels = asymmetric_labels()
    phantom = of_array(labels)
    labels[:] = 0
    assert doses_of(phantom, surroundings="vacuum", **SHORT_SCAN).loc["left", "mass_g"] == pytest.approx(6 * 0.56)
    with pytest.raises(kerma.InputError, match="have no voxels"):
        kerma.Phantom("ctdi-16", voxel_mm="exact").labels.sum()
